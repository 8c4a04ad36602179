#include "cli/profiled_run.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include "cli/capture_lock.h"
#include "cli/environment.h"
#include "cli/temporary_file.h"

namespace pagescope::cli {
namespace {

constexpr const char* kPreloadLibrary = "libpagescope-preload.so";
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

// The folder goes in RUBYLIB because RUBYOPT cannot hold a path with spaces.
void require_gem(Command& command) {
  const std::filesystem::path folder = library_folder() / "ruby";
  if (!std::filesystem::exists(folder / "pagescope/autostart.rb")) return;
  append_to_list(command, "RUBYLIB", folder);
  append_to_list(command, "RUBYOPT", "-rpagescope/autostart", ' ');
}

std::vector<std::string> read_manifest(const std::string& path) {
  std::vector<std::string> captures;
  std::ifstream manifest(path, std::ios::binary);
  for (std::string capture; std::getline(manifest, capture, '\0') && !manifest.eof();)
    if (std::find(captures.begin(), captures.end(), capture) == captures.end())
      captures.push_back(capture);
  return captures;
}

// Workers may outlive the main program by a moment, and short-lived helpers remove their captures.
std::vector<std::string> finished_captures(const std::string& manifest) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  std::vector<std::string> captures;
  for (const std::string& capture : read_manifest(manifest)) {
    while (is_being_written(capture) && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(kLockPoll);
    if (access(capture.c_str(), F_OK) == 0) captures.push_back(capture);
  }
  return captures;
}

}  // namespace

ProfiledRun run_profiled(Command command, const std::string& pattern) {
  const TemporaryFile manifest;
  preload_profiler(command);
  require_gem(command);
  command.variables["PAGESCOPE_OUT"] = pattern;
  command.variables["PAGESCOPE_MANIFEST"] = manifest.path();
  const Ending ending = run_to_end(command);
  return {ending, finished_captures(manifest.path())};
}

std::string literal_pattern(const std::string& path) {
  std::string pattern;
  for (const char byte : path) pattern.append(byte == '%' ? 2 : 1, byte);
  return pattern;
}

}  // namespace pagescope::cli
