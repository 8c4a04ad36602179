#include "recorder/host/import_patch.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <utility>

#include "base/load.h"
#include "base/proc.h"
#include "recorder/guard.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc {
namespace {

// A file's dynamic section.
class Tables {
 public:
  explicit Tables(const LoadedFile& file) : file_(file) {
    for (auto* tag = reinterpret_cast<const Elf64_Dyn*>(file.dynamic); tag && tag->d_tag; ++tag)
      tags_[tag->d_tag] = tag->d_un.d_val;
  }

  // Calls visit(symbol) for each version of the function that this file defines.
  template <class Visit>
  void for_each_definition(const char* name, Visit visit) {
    const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
    const auto [first, end] = candidates_for(name);
    for (const Elf64_Sym* symbol = symbols + first; symbol < symbols + end; ++symbol)
      if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
          std::strcmp(table<char>(DT_STRTAB) + symbol->st_name, name) == 0)
        visit(*symbol);
  }

  // Calls visit(address, name) for each word into which the loader puts the address of a symbol.
  template <class Visit>
  void for_each_slot(Visit visit) {
    const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
    const char* names = table<char>(DT_STRTAB);
    for (const auto& [tag, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}}) {
      const auto* entries = table<Elf64_Rela>(tag);
      // Those that name no symbol come first, and can be millions.
      for (size_t index = tag == DT_RELA ? tags_[DT_RELACOUNT] : 0;
           index < tags_[size] / sizeof *entries; ++index) {
        const uint32_t type = ELF64_R_TYPE(entries[index].r_info);
        if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64)
          visit(file_.base + entries[index].r_offset,
                names + symbols[ELF64_R_SYM(entries[index].r_info)].st_name);
      }
    }
  }

 private:
  // The loader adds the base to these, unless the section is read-only.
  template <class Entry>
  const Entry* table(int64_t tag) {
    const uint64_t address = tags_[tag];
    return reinterpret_cast<const Entry*>(address && address < file_.base ? file_.base + address
                                                                          : address);
  }

  // The range of symbols that may have this name: its chain in the GNU hash table, or else all.
  std::pair<uint32_t, uint32_t> candidates_for(const char* name) {
    const auto* header = table<uint32_t>(DT_GNU_HASH);
    if (!header) return {0, tags_[DT_HASH] ? table<uint32_t>(DT_HASH)[1] : 0};
    uint32_t hash = 5381;
    for (; *name; ++name) hash = hash * 33 + static_cast<unsigned char>(*name);
    const uint32_t* buckets = header + 4 + 2 * header[2];
    const uint32_t first = header[0] ? buckets[hash % header[0]] : 0;
    uint32_t last = first;
    while (first && !(buckets[header[0] + last - header[1]] & 1)) ++last;
    return {first, first ? last + 1 : 0};
  }

  const LoadedFile& file_;
  std::map<int64_t, uint64_t> tags_;
};

std::vector<ProcMapping> mappings_of_files() {
  std::vector<ProcMapping> mappings;
  for_each_mapping(own_proc("maps"), [&](const ProcMapping& mapping) {
    if (!mapping.name.empty()) mappings.emplace_back(mapping).name = {};
  });
  return mappings;
}

void write_word(const std::vector<ProcMapping>& mappings, uint64_t address, uint64_t value) {
  const auto mapping = std::partition_point(mappings.begin(), mappings.end(),
                                            [&](const auto& one) { return one.end <= address; });
  if (address % 8 || mapping == mappings.end() || mapping->start > address) return;
  const int usual = PROT_READ | (mapping->is_executable ? PROT_EXEC : 0);
  void* page = reinterpret_cast<void*>(address - address % getpagesize());
  if (!mapping->is_writable && mprotect(page, 1, usual | PROT_WRITE))
    throw system_failure("cannot hook a function's calls");
  __atomic_store_n(reinterpret_cast<uint64_t*>(address), value, __ATOMIC_SEQ_CST);
  if (!mapping->is_writable) mprotect(page, 1, usual);
}

// Another thread may be in the middle of loading it, and about to change what can be written.
bool is_fully_loaded(const LoadedFile& file) {
  dl_find_object found{};
  return _dl_find_object(reinterpret_cast<void*>(file.dynamic), &found) == 0;
}

}  // namespace

uint64_t exported_function(const char* name) {
  uint64_t address = 0;
  for_each_loaded_file([&](const LoadedFile& file) {
    if (address) return;
    Tables(file).for_each_definition(
        name, [&](const Elf64_Sym& symbol) { address = file.base + symbol.st_value; });
  });
  return address;
}

void redirect_calls(const std::vector<Redirection>& redirections) {
  std::vector<uint64_t> ready;  // the dynamic section of each file that is fully loaded
  for_each_loaded_file([&](const LoadedFile& file) {
    if (is_fully_loaded(file)) ready.push_back(file.dynamic);
  });
  const std::vector<ProcMapping> mappings = mappings_of_files();
  for_each_loaded_file([&](const LoadedFile& file) {
    if (!std::count(ready.begin(), ready.end(), file.dynamic)) return;
    Tables tables(file);
    // Change the symbol itself, so that calls which the loader binds later are redirected too.
    for (const Redirection& wanted : redirections) {
      if (!file.extent.contains(wanted.function)) continue;
      tables.for_each_definition(wanted.name, [&](const Elf64_Sym& symbol) {
        if (file.base + symbol.st_value == wanted.function)
          write_word(mappings, reinterpret_cast<uint64_t>(&symbol.st_value),
                     wanted.replacement - file.base);
      });
    }
    tables.for_each_slot([&](uint64_t slot, const char* /*name*/) {
      for (const Redirection& wanted : redirections)
        if (load(slot) == wanted.function) write_word(mappings, slot, wanted.replacement);
    });
  });
}

void redirect_import(const void* inside, const char* name, void* replacement) {
  const LoadedFile file = loaded_file_at(reinterpret_cast<uint64_t>(inside));
  Tables(file).for_each_slot([&](uint64_t slot, const char* symbol) {
    if (std::strcmp(symbol, name) == 0)
      write_word(mappings_of_files(), slot, reinterpret_cast<uint64_t>(replacement));
  });
}

}  // namespace pagescope::gc
