#include "cli/jvm/vm_flags.h"

#include <elf.h>

#include <fstream>
#include <map>
#include <stdexcept>

#include "cli/jvm/read_at.h"
#include "cli/process.h"

namespace pagescope::cli::jvm {
namespace {

using Numbers = std::map<std::string, uint64_t>;

std::ifstream open_throwing(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  return file;
}

// Where the library's exported symbols are in the process.
Numbers exported_symbols(pid_t pid, const MappedFile& library) {
  std::ifstream file = open_throwing(through_root_of(pid, library.path));
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](uint64_t index) {
    return read_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  Numbers symbols;
  for (uint64_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_DYNSYM) continue;
    const uint64_t names = section(table.sh_link).sh_offset;
    for (uint64_t offset = 0; offset < table.sh_size; offset += sizeof(Elf64_Sym)) {
      const auto symbol = read_at<Elf64_Sym>(file, table.sh_offset + offset);
      symbols[text_at(file, names + symbol.st_name)] = library.address + symbol.st_value;
    }
  }
  return symbols;
}

// HotSpot describes its own structs in tables, for debuggers. What is missing there throws.
class VmMemory {
 public:
  VmMemory(pid_t pid, const MappedFile& libjvm)
      : memory_(open_throwing(proc(pid) / "mem")), symbols_(exported_symbols(pid, libjvm)) {}

  std::optional<bool> boolean_flag(std::string_view name) {
    Numbers fields;  // a static field's address, or another's offset
    for (const uint64_t row : rows_about_flags("Struct")) {
      const bool is_static = read_at<int32_t>(memory_, row + column("Struct", "IsStatic")) != 0;
      fields[text_at(memory_, word(row + column("Struct", "FieldName")))] =
          word(row + column("Struct", is_static ? "Address" : "Offset"));
    }
    const uint64_t size = word(rows_about_flags("Type").at(0) + column("Type", "Size"));
    uint64_t flag = word(fields.at("flags"));
    for (uint64_t left = word(fields.at("numFlags")); left > 0; --left, flag += size)
      if (text_at(memory_, word(flag + fields.at("_name"))) == name)
        return read_at<uint8_t>(memory_, word(flag + fields.at("_addr"))) != 0;
    return std::nullopt;
  }

 private:
  uint64_t word(uint64_t address) { return read_at<uint64_t>(memory_, address); }
  uint64_t exported(const std::string& name) { return word(symbols_.at("gHotSpotVM" + name)); }
  uint64_t column(const std::string& table, const char* name) {
    return exported(table + "Entry" + name + "Offset");
  }

  std::vector<uint64_t> rows_about_flags(const std::string& table) {
    const uint64_t stride = exported(table + "EntryArrayStride");
    const uint64_t type_name = column(table, "TypeName");
    std::vector<uint64_t> rows;
    for (uint64_t row = exported(table + "s"); stride && word(row + type_name); row += stride)
      if (text_at(memory_, word(row + type_name)) == "JVMFlag") rows.push_back(row);
    return rows;
  }

  std::ifstream memory_;
  Numbers symbols_;
};

}  // namespace

std::optional<bool> boolean_flag(pid_t pid, std::string_view name) try {
  const std::optional<MappedFile> libjvm = mapped_file(pid, "/libjvm.so");
  if (!libjvm || libjvm->is_deleted) return std::nullopt;
  return VmMemory(pid, *libjvm).boolean_flag(name);
} catch (const std::ios::failure&) {
  return std::nullopt;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

}  // namespace pagescope::cli::jvm
