#include "runtimes/hotspot/attach/vm_flags.h"

#include <elf.h>

#include <fstream>
#include <map>
#include <stdexcept>

#include "base/proc.h"
#include "hotspot/shared/vm_structs.h"
#include "runtimes/hotspot/attach/read_at.h"

namespace pagescope::hotspot {
namespace {

using Numbers = std::map<std::string, uint64_t>;

std::ifstream open_throwing(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  return file;
}

// Where the library's exported symbols are in the process.
Numbers exported_symbols(pid_t pid, const ProcMapping& library) {
  std::ifstream file = open_throwing(through_root_of(pid, library.name));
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
      symbols[text_at(file, names + symbol.st_name)] = library.start + symbol.st_value;
    }
  }
  return symbols;
}

class OtherJvm final : public gc::hotspot::JvmMemory {
 public:
  OtherJvm(pid_t pid, const ProcMapping& libjvm)
      : memory_(open_throwing(proc(pid) / "mem")), symbols_(exported_symbols(pid, libjvm)) {}

  uint64_t symbol(const std::string& name) override { return symbols_.at(name); }
  void copy(uint64_t from, void* to, size_t size) override {
    memory_.seekg(static_cast<std::streamoff>(from))
        .read(static_cast<char*>(to), static_cast<std::streamsize>(size));
  }
  std::string text_at(uint64_t address) override { return hotspot::text_at(memory_, address); }

 private:
  std::ifstream memory_;
  Numbers symbols_;
};

}  // namespace

std::optional<bool> boolean_flag(pid_t pid, std::string_view name) try {
  const std::optional<ProcMapping> libjvm = mapped_file(pid, "/libjvm.so");
  if (!libjvm || libjvm->is_deleted) return std::nullopt;
  OtherJvm jvm(pid, *libjvm);
  const auto address = gc::hotspot::VmStructs(jvm).address_of_flag(std::string(name));
  return address ? std::optional(jvm.read<uint8_t>(*address) != 0) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace pagescope::hotspot
