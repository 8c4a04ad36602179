#include "cli/profiled_run.h"

#include <algorithm>
#include <fstream>

#include "cli/environment.h"
#include "cli/temporary_file.h"

namespace pagescope::cli {
namespace {

constexpr const char* kPreloadLibrary = "libpagescope-preload.so";

// Last, since an allocator or sanitizer that is already listed must stay first.
void append_to_list(Command& command, const char* name, const std::string& entry) {
  const std::string list = variable(name);
  command.variables[name] = list.empty() ? entry : list + ':' + entry;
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

std::vector<std::string> read_manifest(const std::string& path) {
  std::vector<std::string> captures;
  std::ifstream manifest(path, std::ios::binary);
  for (std::string capture; std::getline(manifest, capture, '\0') && !manifest.eof();)
    if (std::find(captures.begin(), captures.end(), capture) == captures.end())
      captures.push_back(capture);
  return captures;
}

}  // namespace

ProfiledRun run_profiled(Command command, const std::string& pattern) {
  const TemporaryFile manifest;
  preload_profiler(command);
  command.variables["PAGESCOPE_OUT"] = pattern;
  command.variables["PAGESCOPE_MANIFEST"] = manifest.path();
  const Ending ending = run_to_end(command);
  return {ending, read_manifest(manifest.path())};
}

std::string literal_pattern(const std::string& path) {
  std::string pattern;
  for (const char byte : path) pattern.append(byte == '%' ? 2 : 1, byte);
  return pattern;
}

}  // namespace pagescope::cli
