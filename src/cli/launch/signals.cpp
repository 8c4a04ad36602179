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
  socket_ = ends[0];
  const timeval patience{1, 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  std::string name(kWitnessName);
  const std::array<char*, 2> arguments{name.data(), nullptr};
  if (posix_spawn(&pid_, own_proc("exe").c_str(), &actions, &attributes, arguments.data(),
                  environ) != 0)
    pid_ = 0;
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[1]);
}

bool GroupWitness::also_received(int signal) {
  const auto question = static_cast<char>(signal);
  char answer = 0;
  if (send(socket_, &question, 1, MSG_NOSIGNAL) != 1 ||
      TEMP_FAILURE_RETRY(recv(socket_, &answer, 1, 0)) != 1)
    dismiss();
  return answer != 0;
}

void GroupWitness::dismiss() {
  if (socket_ >= 0) close(socket_);
  if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
  socket_ = -1;
  pid_ = 0;
}

Launch::Launch(const std::vector<std::string>& command)
    : file_(command.front()), arguments_(command) {
  std::string ignored;
  for (int signal = 1; signal <= kLastStandardSignal; ++signal) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      ignored += static_cast<char>(signal);
  }
  if (ignored.empty()) return;
  if (pipe2(failure_pipe_.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw CannotStart(file_, errno);
  fcntl(failure_pipe_[1], F_SETFD, 0);
  file_ = own_executable();
  arguments_.insert(arguments_.begin(),
                    {std::string(kIgnorerName), ignored, std::to_string(failure_pipe_[1])});
}

Launch::~Launch() {
  for (const int end : failure_pipe_)
    if (end >= 0) close(end);
}

int Launch::failure() const {
  int failure = 0;
  return failure_pipe_[0] >= 0 && read(failure_pipe_[0], &failure, sizeof failure) > 0 ? failure
                                                                                       : 0;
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
