#include "recorder/host/subprocess.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <filesystem>
#include <sstream>
#include <utility>

#include "base/descriptor.h"
#include "recorder/guard.h"
#include "recorder/host/own_thread.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {
namespace {

constexpr size_t kHelperStackBytes = 256U << 10;

// Read once: the host may change its environment from another thread.
const std::string* const chosen_probe =
    getenv("PAGESCOPE_PROBE") ? new std::string(getenv("PAGESCOPE_PROBE")) : nullptr;

struct Launch {
  char** argv;
  const posix_spawn_file_actions_t* actions;
  const posix_spawnattr_t* attributes;
  int error = 0, status = 0;
};

// It has the host's memory, but its own copies of the descriptors and signal handlers.
int run_as_helper(void* data) {
  Launch& launch = *static_cast<Launch*>(data);
  signal(SIGCHLD, SIG_DFL);
  pid_t tool = 0;
  launch.error =
      posix_spawn(&tool, launch.argv[0], launch.actions, launch.attributes, launch.argv, environ);
  syscall(SYS_close_range, 0, UINT_MAX, 0);  // or a pipe that the host closes would stay open
  if (!launch.error) syscall(SYS_wait4, tool, &launch.status, 0, nullptr);
  return 0;
}

// A child that calls exec ends with SIGCHLD, which would fire the host's handler or end its wait.
// So the tool is the child of a helper that does not call exec, and that ends with no signal.
pid_t start_helper(Launch& launch, const Reservation& stack) {
  const SignalsBlocked blocked;
  return clone(run_as_helper, stack.data() + kHelperStackBytes, CLONE_VM, &launch);
}

}  // namespace

std::string beside_library(const std::string& relative) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&beside_library), &library);
  return (std::filesystem::canonical(library.dli_fname).parent_path() / relative)
      .lexically_normal();
}

std::string run_subprocess(const std::vector<std::string>& command) {
  const Reservation stack(kHelperStackBytes);
  std::array<int, 2> ends{-1, -1};
  const bool piped = pipe2(ends.data(), O_CLOEXEC) == 0;
  Descriptor from_tool(ends[0]);
  Descriptor out(ends[1]);
  const Descriptor errors(memfd_create("pagescope", MFD_CLOEXEC));
  if (!piped || !errors) throw system_failure("cannot run " + command[0]);
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // Runtimes block SIGTERM and SIGINT in most threads, and a child would inherit that.
  posix_spawnattr_t attributes;
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  Launch launch{argv.data(), &actions, &attributes};
  const pid_t helper = start_helper(launch, stack);
  const int clone_error = errno;
  out = Descriptor();
  // The helper uses `stack` and `launch`, so no exception may leave here before it has ended.
  std::string output;
  Relay reading;
  if (helper > 0) reading.run([&] { output = read_all(from_tool.get()); });
  from_tool = Descriptor();  // a tool that has more to say then gives up
  if (helper > 0) TEMP_FAILURE_RETRY(waitpid(helper, nullptr, __WCLONE));
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  reading.rethrow();
  if (helper < 0 || launch.error)
    throw system_failure("cannot run " + command[0], helper < 0 ? clone_error : launch.error);

  lseek(errors.get(), 0, SEEK_SET);
  std::string complaint = read_all(errors.get());
  if (launch.status == 0 && (!output.empty() || complaint.empty())) return output;
  while (!complaint.empty() && complaint.back() == '\n') complaint.pop_back();
  throw Error(complaint.empty() ? command[0] + " failed" : complaint);
}

std::string run_probe(const std::string& path, std::vector<std::string> query) {
  query.insert(query.begin(),
               {chosen_probe ? *chosen_probe : beside_library(probe_from_library), path});
  return run_subprocess(query);
}

std::vector<ProbedCall> probe_calls(const std::string& path, std::vector<std::string> query) {
  std::istringstream lines(run_probe(path, std::move(query)));
  std::vector<ProbedCall> calls;
  std::string kind;
  for (ProbedCall call; lines >> kind >> call.offset; calls.push_back(std::exchange(call, {}))) {
    call.has_source = kind == "line";
    if (call.has_source)
      std::getline(std::getline((lines >> call.line).ignore(), call.function, '\t'), call.file);
    else
      std::getline(lines >> std::ws, call.function);
  }
  return calls;
}

std::string run_pagescope(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), beside_library("../../bin/pagescope"));
  return run_subprocess(arguments);
}

}  // namespace pagescope::gc
