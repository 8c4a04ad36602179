#include "recorder/tools.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "recorder/descriptor.h"
#include "recorder/failure.h"

namespace pagescope::gc {
std::string beside_library(const std::string& relative) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&beside_library), &library);
  return (std::filesystem::canonical(library.dli_fname).parent_path() / relative)
      .lexically_normal();
}

std::string run_tool(const std::vector<std::string>& command) {
  std::array<int, 2> ends{-1, -1};
  const bool piped = pipe2(ends.data(), O_CLOEXEC) == 0;
  const Descriptor from_tool(ends[0]);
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
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error) throw system_failure("cannot run " + command[0], error);

  out = Descriptor();
  std::string output = read_all(from_tool.get());

  // A host that ignores SIGCHLD, or reaps every child, leaves no status; the output still tells.
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  lseek(errors.get(), 0, SEEK_SET);
  std::string complaint = read_all(errors.get());
  if (status == 0 && (!output.empty() || complaint.empty())) return output;
  while (!complaint.empty() && complaint.back() == '\n') complaint.pop_back();
  throw Failure(complaint.empty() ? command[0] + " failed" : complaint);
}

std::string run_pagescope(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), beside_library("../../bin/pagescope"));
  return run_tool(arguments);
}

}  // namespace pagescope::gc
