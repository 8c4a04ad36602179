#include "cli/launch/child.h"

#include <fmt/core.h>
#include <uv.h>

#include <array>
#include <csignal>
#include <cstring>
#include <optional>

#include "cli/event_loop.h"
#include "cli/launch/signals.h"

namespace pagescope::cli {
namespace {

constexpr std::array kForwarded{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry)
    if (!variables.count(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

class Supervisor {
 public:
  // In this order a signal that arrives early is at worst delivered twice, and never lost.
  Ending run(const Command& command) {
    Launch launch = keeping_ignored_signals(command.words);
    for (size_t i = 0; i < kForwarded.size(); ++i) {
      uv_signal_init(loop_.get(), &signals_[i]);
      uv_signal_start(&signals_[i], on_signal, kForwarded[i]);
    }
    spawn(launch, command);
    witness_.emplace();
    if (command.time_limit.count()) {
      uv_timer_init(loop_.get(), &timer_);
      uv_timer_start(&timer_, on_timeout, std::chrono::milliseconds(command.time_limit).count(), 0);
    }
    uv_run(loop_.get(), UV_RUN_DEFAULT);
    if (const int error = launch.failure()) throw CannotStart(command.words.front(), error);
    return ending_;
  }

 private:
  void spawn(Launch& launch, const Command& command) {
    std::vector<std::string> environment = environment_with(command.variables);
    std::vector<char*> environment_pointers = null_terminated(environment);
    std::vector<char*> argument_pointers = null_terminated(launch.arguments);
    const std::array descriptors{STDIN_FILENO, command.output, command.errors};
    std::array<uv_stdio_container_t, descriptors.size()> streams{};
    for (size_t i = 0; i < streams.size(); ++i) {
      streams[i].flags = UV_INHERIT_FD;
      streams[i].data.fd = descriptors[i];
    }
    uv_process_options_t options{};
    options.exit_cb = on_exit;
    options.file = launch.file.c_str();
    options.args = argument_pointers.data();
    options.env = environment_pointers.data();
    options.stdio_count = streams.size();
    options.stdio = streams.data();
    if (const int error = uv_spawn(loop_.get(), &process_, &options))
      throw CannotStart(command.words.front(), -error);
  }

  static Supervisor& owner_of(const uv_loop_t* loop) {
    return *static_cast<Supervisor*>(loop->data);
  }

  static void on_signal(uv_signal_t* handle, int signal) {
    Supervisor& self = owner_of(handle->loop);
    if (!uv_is_active(reinterpret_cast<uv_handle_t*>(&self.process_))) return;
    const bool sent_to_group = self.witness_ && self.witness_->also_received(signal);
    if (!sent_to_group || getpgid(self.process_.pid) != getpgrp())
      uv_process_kill(&self.process_, signal);
  }

  static void on_timeout(uv_timer_t* timer) {
    Supervisor& self = owner_of(timer->loop);
    self.ending_.timed_out = true;
    uv_process_kill(&self.process_, SIGKILL);
  }

  static void on_exit(uv_process_t* process, int64_t status, int signal) {
    Supervisor& self = owner_of(process->loop);
    self.ending_.status = static_cast<int>(status);
    self.ending_.signal = signal;
    uv_stop(process->loop);
  }

  uv_process_t process_{};
  uv_timer_t timer_{};
  std::array<uv_signal_t, kForwarded.size()> signals_{};
  std::optional<GroupWitness> witness_;
  Ending ending_;
  EventLoop loop_{this};
};

}  // namespace

std::string describe(const Ending& ending) {
  if (ending.timed_out) return "did not finish in time";
  if (ending.signal)
    return fmt::format("was ended by signal {} ({})", ending.signal, strsignal(ending.signal));
  return fmt::format("exited with status {}", ending.status);
}

CannotStart::CannotStart(const std::string& program, int error_number)
    : Error(error_number == ENOENT
                ? program + ": command not found; check its spelling, or give its full path"
                : fmt::format("cannot run {}: {}", program, std::strerror(error_number))),
      status_(error_number == ENOENT ? kNotFound : kNotExecutable) {}

Ending run_to_end(const Command& command) { return Supervisor().run(command); }

}  // namespace pagescope::cli
