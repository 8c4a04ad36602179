#include "recorder/host/import_patch.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <utility>

#include "recorder/guard.h"
#include "recorder/host/loaded_files.h"
#include "recorder/ledger/residency.h"

namespace pagescope::gc {
namespace {

void write_slot(const LoadedFile& library, uint64_t slot, void* value) {
  const uint64_t page_size = getpagesize();
  const uint64_t page = slot / page_size * page_size;
  // The loader leaves a last, partial page writable.
  const bool is_protected =
      library.read_only.contains(slot) && page + page_size <= library.read_only.end;
  if (is_protected && mprotect(reinterpret_cast<void*>(page), page_size, PROT_READ | PROT_WRITE))
    throw system_failure("cannot hook the runtime's calls");
  __atomic_store_n(reinterpret_cast<void**>(slot), value, __ATOMIC_SEQ_CST);
  if (is_protected) mprotect(reinterpret_cast<void*>(page), page_size, PROT_READ);
}

}  // namespace

bool redirect_import(const void* inside, std::string_view name, void* replacement) {
  const LoadedFile library = loaded_file_at(reinterpret_cast<uint64_t>(inside));
  std::map<int64_t, uint64_t> tags;  // glibc has already added the base to their addresses
  for (auto* tag = reinterpret_cast<const Elf64_Dyn*>(library.dynamic); tag && tag->d_tag; ++tag)
    tags[tag->d_tag] = tag->d_un.d_val;
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(tags[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(tags[DT_STRTAB]);
  bool is_imported = false;
  for (const auto& [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}}) {
    const auto* entry = reinterpret_cast<const Elf64_Rela*>(tags[table]);
    for (size_t left = tags[size] / sizeof *entry; left; --left, ++entry) {
      const uint32_t type = ELF64_R_TYPE(entry->r_info);
      if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) continue;
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(entry->r_info)];
      if (symbol.st_shndx != SHN_UNDEF || name != names + symbol.st_name) continue;
      write_slot(library, library.base + entry->r_offset, replacement);
      is_imported = true;
    }
  }
  return is_imported;
}

}  // namespace pagescope::gc
