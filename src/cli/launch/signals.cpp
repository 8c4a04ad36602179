#include "cli/launch/signals.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>

#include "cli/console.h"
#include "cli/launch/child.h"
#include "process/environment.h"

namespace pagescope::cli {
namespace {

// Without "pagescope" in it, so that a signal sent by that name does not look like a group's.
constexpr std::string_view kWitnessName = "signal-witness";
constexpr std::string_view kIgnorerName = "pagescope-ignoring-signals";
constexpr int kLastStandardSignal = 31;
constexpr int kKilledBySignal = 128;

// Answers each signal number on standard input with whether that signal was pending.
int serve_as_witness() {
  prctl(PR_SET_NAME, std::string(kWitnessName).c_str());
  for (char signal = 0; read(STDIN_FILENO, &signal, 1) == 1;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, signal);
    const timespec no_wait{};
    const char pending = sigtimedwait(&asked, nullptr, &no_wait) == signal ? 1 : 0;
    if (write(STDIN_FILENO, &pending, 1) != 1) break;
  }
  return 0;
}

// `signals` holds one signal number in each byte.
int exec_ignoring(std::string_view signals, int failure_pipe, char** command) {
  for (const char signal : signals) std::signal(signal, SIG_IGN);
  fcntl(failure_pipe, F_SETFD, FD_CLOEXEC);
  execvp(command[0], command);
  const int failure = errno;
  const CannotStart error(command[0], failure);
  if (write(failure_pipe, &failure, sizeof failure) < 0) tell(error.what());
  return error.status();
}

}  // namespace

// Not through libuv, since the witness must have its signals blocked from its first instant.
GroupWitness::GroupWitness() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  socket_ = Descriptor(ends[0]);
  const Descriptor witness_end(ends[1]);
  const timeval patience{1, 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, witness_end.get(), STDIN_FILENO);
  std::string name(kWitnessName);
  const std::array<char*, 2> arguments{name.data(), nullptr};
  if (posix_spawn(&pid_, own_proc("exe").c_str(), &actions, &attributes, arguments.data(),
                  environ) != 0)
    pid_ = 0;
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
}

bool GroupWitness::also_received(int signal) {
  const auto question = static_cast<char>(signal);
  char answer = 0;
  if (send(socket_.get(), &question, 1, MSG_NOSIGNAL) != 1 ||
      TEMP_FAILURE_RETRY(recv(socket_.get(), &answer, 1, 0)) != 1)
    dismiss();
  return answer != 0;
}

void GroupWitness::dismiss() {
  socket_ = Descriptor();
  if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
  pid_ = 0;
}

Launch keeping_ignored_signals(const std::vector<std::string>& command) {
  std::string ignored;
  for (int signal = 1; signal <= kLastStandardSignal; ++signal) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      ignored += static_cast<char>(signal);
  }
  if (ignored.empty()) return {command.front(), command};
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw CannotStart(command.front(), errno);
  Launch launch{own_executable(), command, Descriptor(ends[0]), Descriptor(ends[1])};
  fcntl(launch.to_us.get(), F_SETFD, 0);
  launch.arguments.insert(launch.arguments.begin(),
                          {std::string(kIgnorerName), ignored, std::to_string(launch.to_us.get())});
  return launch;
}

int Launch::failure() const {
  int error = 0;
  return from_helper && read(from_helper.get(), &error, sizeof error) > 0 ? error : 0;
}

std::optional<int> serve_as_signal_helper(int argc, char** argv) {
  if (argv[0] == kWitnessName) return serve_as_witness();
  if (argv[0] == kIgnorerName && argc > 3)
    return exec_ignoring(argv[1], std::stoi(argv[2]), argv + 3);
  return std::nullopt;
}

void die_by(int signal) {
  prctl(PR_SET_DUMPABLE, 0);  // a core of ours would replace the child's
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(kKilledBySignal + signal);
}

}  // namespace pagescope::cli
