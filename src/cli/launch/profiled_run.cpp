#include "cli/launch/profiled_run.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/error.h"
#include "base/temporary_file.h"
#include "cli/capture_lock.h"
#include "cli/console.h"
#include "cli/launch/epilogue.h"
#include "cli/launch/plain_programs.h"
#include "process/environment.h"
#include "runtimes/profile.h"

namespace pagescope::cli {
namespace {

constexpr const char* kPreloadLibrary = "libpagescope-preload.so";
constexpr off_t kManifestRoom = 1U << 16;
constexpr std::chrono::seconds kLongestWait{5};
constexpr std::chrono::milliseconds kLockPoll{10};

// Last, since an allocator or sanitizer that is already listed must stay first.
void append_to_list(Command& command, const char* name, const std::string& entry,
                    char separator = ':') {
  const std::string list = variable(name);
  command.variables[name] = list.empty() ? entry : list + separator + entry;
}

// The loader splits LD_PRELOAD at spaces and colons, and LD_LIBRARY_PATH at colons and semicolons.
void preload_profiler(Command& command) {
  const std::string folder = library_folder();
  const std::string library = library_folder() / kPreloadLibrary;
  if (!std::filesystem::exists(library))
    throw Error(library + " is missing; run `make`, or install pagescope again");
  if (folder.find_first_of(" :") == std::string::npos) {
    append_to_list(command, "LD_PRELOAD", library);
  } else if (folder.find_first_of(":;") == std::string::npos) {
    append_to_list(command, "LD_PRELOAD", kPreloadLibrary);
    append_to_list(command, "LD_LIBRARY_PATH", folder);
  } else {
    throw Error("libraries cannot be preloaded from " + folder +
                "; move pagescope to a path without ':' or ';'");
  }
}

// Workers may outlive the main program by a moment, and short-lived helpers remove their captures.
format::Manifest finished_manifest(const std::string& path) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  for (const std::string& capture : format::read_manifest(path).captures)
    while (is_being_written(capture) && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(kLockPoll);

  format::Manifest manifest = format::read_manifest(path);
  const auto is_gone = [](const std::string& capture) {
    return access(capture.c_str(), F_OK) != 0;
  };
  std::vector<std::string>& captures = manifest.captures;
  captures.erase(std::remove_if(captures.begin(), captures.end(), is_gone), captures.end());
  return manifest;
}

}  // namespace

ProfiledRun run_profiled(Command command, const std::string& pattern) {
  const TemporaryFile manifest;
  // So that a process can still say that its recording failed when the disk is full.
  fallocate(manifest.descriptor(), FALLOC_FL_KEEP_SIZE, 0, kManifestRoom);
  preload_profiler(command);
  for (const RuntimeProfile* profile : runtime_profiles())
    for (const auto& [name, entry, separator] : profile->launch_variables(library_folder()))
      append_to_list(command, name, entry, separator);
  command.variables["PAGESCOPE_OUT"] = pattern;
  command.variables["PAGESCOPE_MANIFEST"] = manifest.path();
  const Epilogue epilogue;
  const Ending ending = run_to_end(command);
  format::Manifest processes = finished_manifest(manifest.path());
  settle_plain_captures(processes, pattern);
  try {
    epilogue.write(processes, ending);
  } catch (const Error& misspelt_limit) {
    tell(misspelt_limit.what());
  }
  return {std::move(processes), ending};
}

std::string literal_pattern(const std::string& path) {
  std::string pattern;
  for (const char byte : path) pattern.append(byte == '%' ? 2 : 1, byte);
  return pattern;
}

}  // namespace pagescope::cli
