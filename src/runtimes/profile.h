// All that the command knows about one runtime. Each folder beside this file defines one profile,
// except patterns/, which recognises common mistakes. No code elsewhere in src names a runtime.
// doc/adding-a-runtime.md has the steps.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/records.h"
#include "model/snapshot.h"

namespace pagescope {

class Output;
struct AttachRequest;
struct Finding;
struct RegionHeap;

// An entry to add to an environment variable that holds a list.
struct ListEntry {
  const char* variable;
  std::string entry;
  char separator = ':';
};

// A format that only this runtime's tools read. It has no stacks, and is given every slot.
struct OwnExport {
  const char* name;
  void (*write)(const Snapshot& snapshot, Output& output);
};

struct Example {
  std::string verb;
  std::string line;
};

struct RuntimeFacts {
  int rank = 0;      // lists are in this order, and the first is the default runtime
  std::string name;  // as its captures give it

  bool is_fallback = false;  // it is for any program that no other profile is for

  std::string command;
  std::vector<std::string> trivial_program;  // arguments that make it start and exit
  std::string how_to_get;                    // a version that we can profile
  std::string attachable;  // what its processes are called, if they let `snap` in without --attach
  std::vector<std::string> own_files;  // parts of the paths of files that its processes map
  // In rising order, if its pages each start with a pointer to a record that points back to them.
  std::vector<uint64_t> page_sizes;
  std::vector<Example> examples;

  // What comes before a counter, and before an address, in the names that it generates.
  std::vector<std::string> before_counter, before_address;

  // The words that its users know.
  std::string has_stack = "thread";                // what has a stack
  std::map<std::string, std::string> part_labels;  // by the key of a ledger's part

  std::string code_type;   // it has one such object for each method, or each class
  std::string importable;  // what its own profiler's files are called, if we read them
  std::vector<OwnExport> exports;
};

// Constructing one adds it to runtime_profiles(), so define it once, at namespace scope.
class RuntimeProfile : public RuntimeFacts {
 public:
  RuntimeProfile();
  RuntimeProfile(const RuntimeProfile&) = delete;
  RuntimeProfile& operator=(const RuntimeProfile&) = delete;

  // What `run` needs, beyond the preloaded library, for it to load the profiler from `folder`.
  virtual std::vector<ListEntry> launch_variables(const std::filesystem::path& /*folder*/) const {
    return {};
  }

  // Takes one snapshot of a running process. Throws Error.
  virtual void attach(const AttachRequest& request) const;

  // Shortens this runtime's names within `text`, as by dropping packages. Other words stay.
  virtual std::string abbreviate(std::string text) const { return text; }

  // Sets `package` for each frame of a dependency, and for no frame of the application.
  virtual void name_packages(Samples& /*samples*/) const {}

  // What to change, in its own terms. Empty if the general advice will do.
  virtual std::string advice(const Finding& /*finding*/, const format::Commit& /*commit*/,
                             const std::optional<RegionHeap>& /*heap*/) const {
    return {};
  }

  // For a commit that lists no heap, as those of format version 1 do not.
  virtual std::optional<format::HeapTraits> implied_heap(const format::Commit& /*commit*/,
                                                         const format::Process& /*process*/) const {
    return std::nullopt;
  }

  // If a file that begins with `start` is from its own profiler, returns it as a capture, for the
  // caller to close. Otherwise null. Throws Error.
  virtual FILE* import(const std::string& /*path*/, FILE* /*file*/, uint64_t /*size*/,
                       std::string_view /*start*/) const {
    return nullptr;
  }

 protected:
  ~RuntimeProfile();
};

// The part of a path that follows the last `marker`, up to the next slash. Empty if there is none.
std::string folder_after(const std::string& path, std::string_view marker);

std::vector<const RuntimeProfile*> runtime_profiles();
// Null if it has none, as with a collector that calls the hooks itself.
const RuntimeProfile* profile_of(const format::Process& process);
const RuntimeProfile& profile_of_running(pid_t pid);
// One fact of each profile that has it, joined by `separator`.
std::string each_runtimes(std::string RuntimeFacts::*fact, const char* separator);

}  // namespace pagescope
