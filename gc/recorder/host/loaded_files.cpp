#include "recorder/host/loaded_files.h"

#include <link.h>

#include <algorithm>

#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

LoadedFile segments_of(const dl_phdr_info& info) {
  LoadedFile file{{}, info.dlpi_addr, {UINT64_MAX, 0}, 0, {}};
  for (const auto* part = info.dlpi_phdr; part != info.dlpi_phdr + info.dlpi_phnum; ++part) {
    const uint64_t start = file.base + part->p_vaddr;
    const Range range{start, start + part->p_memsz};
    if (part->p_type == PT_LOAD)
      file.extent = {std::min(file.extent.start, start), std::max(file.extent.end, range.end)};
    if (part->p_type == PT_DYNAMIC) file.dynamic = start;
    if (part->p_type == PT_GNU_RELRO) file.read_only = range;
  }
  return file;
}

template <class Matches>
LoadedFile find_loaded(Matches matches) {
  struct Search {
    Matches& matches;
    LoadedFile found;
    Relay relay;
  } search{matches, {}, {}};
  const auto look = [](dl_phdr_info* info, size_t, void* data) -> int {
    Search& self = *static_cast<Search*>(data);
    const LoadedFile file = segments_of(*info);
    if (!self.matches(info->dlpi_name, file.extent)) return 0;
    self.relay.run([&] { (self.found = file).path = info->dlpi_name; });
    return 1;
  };
  dl_iterate_phdr(look, &search);
  search.relay.rethrow();
  return search.found;
}

}  // namespace

LoadedFile loaded_file_at(uint64_t address) {
  return find_loaded([&](const char* /*path*/, Range extent) { return extent.contains(address); });
}

LoadedFile loaded_file_named(std::string_view part_of_path) {
  return find_loaded([&](std::string_view path, Range /*extent*/) {
    return path.find(part_of_path) != std::string_view::npos;
  });
}

}  // namespace pagescope::gc
