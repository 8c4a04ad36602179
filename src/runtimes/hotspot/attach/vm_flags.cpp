#include "runtimes/hotspot/attach/vm_flags.h"

#include <fstream>
#include <map>
#include <stdexcept>

#include "base/proc.h"
#include "hotspot/shared/vm_structs.h"
#include "process/process_memory.h"
#include "runtimes/hotspot/attach/read_at.h"

namespace pagescope::hotspot {
namespace {

using Numbers = std::map<std::string, uint64_t>;

std::ifstream open_throwing(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  return file;
}

class OtherJvm final : public gc::hotspot::JvmMemory {
 public:
  OtherJvm(pid_t pid, const ProcMapping& libjvm)
      : memory_(open_throwing(proc(pid) / "mem")),
        symbols_(ProcessMemory(pid).exports_at(libjvm.start)) {}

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
  if (!libjvm) return std::nullopt;
  OtherJvm jvm(pid, *libjvm);
  const auto address = gc::hotspot::VmStructs(jvm).address_of_flag(std::string(name));
  return address ? std::optional(jvm.read<uint8_t>(*address) != 0) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace pagescope::hotspot
