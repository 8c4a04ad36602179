#include "runtimes/hotspot/attach/perf_data.h"

#include <endian.h>

#include <fstream>

#include "base/proc.h"
#include "process/target_folder.h"
#include "runtimes/hotspot/attach/read_at.h"

namespace pagescope::hotspot {
namespace {

constexpr uint32_t kMagic = 0xcafec0c0;
constexpr uint8_t kMajorVersion = 2;

// PerfDataPrologue and PerfDataEntry, in HotSpot's perfMemory.hpp.
struct Prologue {
  uint32_t big_endian_magic;
  uint8_t byte_order, major_version, minor_version, accessible;
  uint32_t used, overflow;
  uint64_t modified;
  uint32_t first_entry, entry_count;
};

struct Entry {
  uint32_t length, name_offset, vector_length;
  uint8_t type, flags, units, variability;
  uint32_t data_offset;
};

}  // namespace

std::optional<std::string> text_counter(pid_t pid, std::string_view name) try {
  // Not any file in the folder: it may be a dead process's. Nor any mapping: jstat maps another's.
  const std::optional<ProcMapping> mapping = mapped_file(pid, "/hsperfdata_");
  const std::string own_name = std::to_string(status_number(proc(pid), "NStgid:"));
  if (!mapping || mapping->is_deleted ||
      std::filesystem::path(mapping->name).filename() != own_name)
    return std::nullopt;
  const Descriptor opened = open_file_of(pid, mapping->name);
  std::ifstream file(path_of_descriptor(opened.get()), std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  const auto prologue = read_at<Prologue>(file, 0);
  if (be32toh(prologue.big_endian_magic) != kMagic || prologue.major_version != kMajorVersion)
    return std::nullopt;
  for (uint64_t position = prologue.first_entry; position < prologue.used;) {
    const auto entry = read_at<Entry>(file, position);
    if (!entry.length) break;
    if (text_at(file, position + entry.name_offset) == name)
      return text_at(file, position + entry.data_offset);
    position += entry.length;
  }
  return std::nullopt;
} catch (const std::ios::failure&) {
  return std::nullopt;
}

}  // namespace pagescope::hotspot
