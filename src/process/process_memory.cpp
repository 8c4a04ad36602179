#include "process/process_memory.h"

#include <elf.h>
#include <sys/uio.h>

#include <climits>
#include <cstring>

namespace pagescope {
namespace {

constexpr uint64_t kMostTableBytes = 64U << 20;

iovec remote(uint64_t address, size_t size) {
  return {reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
std::vector<T> read_table(const ProcessMemory& memory, uint64_t address, uint64_t bytes) {
  std::vector<T> table(bytes <= kMostTableBytes ? bytes / sizeof(T) : 0);
  if (!memory.read(address, table.data(), table.size() * sizeof(T))) table.clear();
  return table;
}

}  // namespace

bool ProcessMemory::read(uint64_t address, void* to, size_t size) const {
  const iovec here{to, size};
  const iovec there = remote(address, size);
  return process_vm_readv(pid, &here, 1, &there, 1, 0) == static_cast<ssize_t>(size);
}

void ProcessMemory::gather(const std::vector<uint64_t>& addresses, void* to, size_t size) const {
  std::vector<iovec> there;
  there.reserve(addresses.size());
  for (const uint64_t address : addresses) there.push_back(remote(address, size));
  for (size_t next = 0; next < there.size();) {
    const size_t count = std::min<size_t>(there.size() - next, IOV_MAX);
    const iovec here{static_cast<char*>(to) + next * size, count * size};
    const ssize_t done = process_vm_readv(pid, &here, 1, &there[next], count, 0);
    next += std::max<size_t>(1, std::max<ssize_t>(done, 0) / size);
  }
}

std::map<std::string, uint64_t> ProcessMemory::exports_at(uint64_t start) const {
  const auto header = read<Elf64_Ehdr>(start);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_ident[EI_CLASS] != ELFCLASS64)
    return {};
  const uint64_t base = header->e_type == ET_DYN ? start : 0;
  std::map<int64_t, uint64_t> tags;
  for (const Elf64_Phdr& segment :
       read_table<Elf64_Phdr>(*this, start + header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr)))
    if (segment.p_type == PT_DYNAMIC)
      for (const Elf64_Dyn& entry :
           read_table<Elf64_Dyn>(*this, base + segment.p_vaddr, segment.p_memsz))
        tags.emplace(entry.d_tag, entry.d_un.d_val);

  // glibc has made these addresses absolute. The symbols end where another table begins.
  uint64_t end = UINT64_MAX;
  for (const int64_t tag : {DT_STRTAB, DT_HASH, DT_GNU_HASH, DT_VERSYM})
    if (tags[tag] > tags[DT_SYMTAB]) end = std::min(end, tags[tag]);
  std::vector<char> names = read_table<char>(*this, tags[DT_STRTAB], tags[DT_STRSZ]);
  names.push_back('\0');
  std::map<std::string, uint64_t> exports;
  for (const Elf64_Sym& symbol :
       read_table<Elf64_Sym>(*this, tags[DT_SYMTAB], end - tags[DT_SYMTAB]))
    if (symbol.st_shndx != SHN_UNDEF && symbol.st_name < names.size())
      exports[&names[symbol.st_name]] = base + symbol.st_value;
  return exports;
}

std::vector<ProcMapping> mappings_of(pid_t pid) {
  std::vector<ProcMapping> mappings;
  for_each_mapping(proc(pid) / "maps", [&](const ProcMapping& each) { mappings.push_back(each); });
  return mappings;
}

}  // namespace pagescope
