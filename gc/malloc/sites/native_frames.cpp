#include "malloc/sites/native_frames.h"

#include <map>

#include "malloc/sites/native_stack.h"
#include "recorder/guard.h"
#include "recorder/host/loaded_files.h"
#include "recorder/host/subprocess.h"

namespace pagescope::gc {
namespace {

using Frames = std::vector<format::Frame>;

bool is_of_system(std::string_view path) {
  for (const std::string_view folder : {"/usr/include/", "/usr/lib", "/lib", "/rustc/"})
    if (path.substr(0, folder.size()) == folder) return true;
  return path.find("/include/c++/") != std::string_view::npos;
}

}  // namespace

void name_native_calls(const LoadedFile& file, const std::map<uint64_t, Frames*>& by_offset,
                       bool may_be_users) {
  std::vector<std::string> query;
  // The lines of the system's libraries say little, and reading them takes tens of MiB.
  const bool is_systems = is_of_system(file.path);
  for (const auto& entry : by_offset) {
    query.push_back("at:" + std::to_string(entry.first));
    if (!is_systems) query.push_back("lines:" + std::to_string(entry.first));
  }
  std::map<uint64_t, std::string> functions;
  may_be_users &= !is_systems;
  guarded(
      [&] {
        for (ProbedCall& call : probe_calls(file.openable_path(), query)) {
          if (!call.has_source) {
            functions[call.offset] = std::move(call.function);
            continue;
          }
          const bool is_users = may_be_users && call.line && !is_of_system(call.file);
          by_offset.at(call.offset)
              ->push_back({std::move(call.function), std::move(call.file), call.line, is_users});
        }
      },
      [](const char* /*then the library's name is all that is known*/) {});
  for (const auto& [offset, frames] : by_offset) {
    if (frames->empty()) frames->push_back({functions[offset], "", 0, false});
    for (format::Frame& frame : *frames) frame.library = file.name();
  }
}

void add_native_frames(const std::vector<uint64_t>& locations, std::vector<Frames>& frames) {
  for (const LoadedFile& file : loaded_files()) {
    std::map<uint64_t, Frames*> by_offset;
    for (size_t i = 0; i < locations.size(); ++i)
      if (is_native(locations[i]) && frames[i].empty() &&
          file.extent.contains(call_at(locations[i])))
        by_offset[call_at(locations[i]) - file.base] = &frames[i];
    if (!by_offset.empty()) name_native_calls(file, by_offset, !has_program_stacks());
  }
}

}  // namespace pagescope::gc
