// The tables take megabytes, so they are read a piece at a time and never mapped.
#include "recorder/host/local_symbols.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc {
namespace {

constexpr size_t kPieceBytes = 2048 * sizeof(Elf64_Sym);
constexpr size_t kLongestName = 256;
constexpr size_t kFirstPageBytes = 4096, kNoteBytes = 128;
constexpr size_t kMostVariables = 32768;

template <class T>
std::vector<T> read_at(const Descriptor& file, uint64_t offset, size_t bytes) {
  std::vector<T> items(bytes / sizeof(T));
  const ssize_t got =
      pread(file.get(), items.data(), items.size() * sizeof(T), static_cast<off_t>(offset));
  items.resize(std::max<ssize_t>(got, 0) / sizeof(T));
  return items;
}

// The names by their offsets in the string table. A name may also be the end of a longer one.
std::map<uint64_t, std::string_view> locate(const Descriptor& file, const Elf64_Shdr& strings,
                                            const std::vector<std::string_view>& names) {
  std::map<uint64_t, std::string_view> found;
  for (uint64_t start = 0; start < strings.sh_size; start += kPieceBytes) {
    const auto text = read_at<char>(file, strings.sh_offset + start, kPieceBytes + kLongestName);
    const char* end = text.data() + text.size();
    for (const std::string_view name : names) {
      const std::string whole = std::string(name) + '\0';
      for (const char* at = text.data();
           (at = static_cast<const char*>(memmem(at, end - at, whole.data(), whole.size()))); ++at)
        found[start + (at - text.data())] = name;
    }
  }
  return found;
}

struct SymbolTable {
  Elf64_Shdr symbols, strings;
};

// Nothing if it has no table of that type, or if the file is not the one that was loaded at
// `start`.
std::optional<SymbolTable> find_table(const Descriptor& file, uint64_t start, uint32_t type) {
  const auto headers = read_at<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr));
  if (headers.empty()) return std::nullopt;
  const Elf64_Ehdr& header = headers.front();
  // The build id follows the program headers. Later bytes of that page may have been patched.
  const size_t size = std::min(header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr) + kNoteBytes,
                               uint64_t{kFirstPageBytes});
  std::vector<char> loaded(size);
  if (OwnAddressSpace().read(start, loaded.data(), size) != size ||
      loaded != read_at<char>(file, 0, size))
    return std::nullopt;
  const auto sections =
      read_at<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  const auto table = std::find_if(sections.begin(), sections.end(),
                                  [&](const Elf64_Shdr& one) { return one.sh_type == type; });
  if (table == sections.end() || table->sh_link >= sections.size()) return std::nullopt;
  return SymbolTable{*table, sections[table->sh_link]};
}

template <class Visit>
void for_each_symbol(const Descriptor& file, const Elf64_Shdr& table, Visit visit) {
  for (uint64_t start = 0; start < table.sh_size; start += kPieceBytes)
    for (const Elf64_Sym& symbol : read_at<Elf64_Sym>(file, table.sh_offset + start,
                                                      std::min(kPieceBytes, table.sh_size - start)))
      visit(symbol);
}

uint64_t key_of(uint64_t offset, bool is_thread_local) {
  return offset | static_cast<uint64_t>(is_thread_local) << 63;
}

}  // namespace

std::map<std::string_view, uint64_t> find_local_symbols(
    const void* code, const std::vector<std::string_view>& names) {
  const LoadedFile library = loaded_file_at(reinterpret_cast<uint64_t>(code));
  const Descriptor file(open(library.openable_path().c_str(), O_RDONLY | O_CLOEXEC));
  const auto table = library ? find_table(file, library.extent.start, SHT_SYMTAB) : std::nullopt;
  if (!table) return {};
  const auto wanted = locate(file, table->strings, names);
  std::map<std::string_view, uint64_t> addresses;
  for_each_symbol(file, table->symbols, [&](const Elf64_Sym& symbol) {
    if (const auto name = wanted.find(symbol.st_name); name != wanted.end())
      addresses[name->second] = library.base + symbol.st_value;
  });
  return addresses;
}

VariableNames::VariableNames(const LoadedFile& loaded)
    : file_(open(loaded.openable_path().c_str(), O_RDONLY | O_CLOEXEC)) {
  auto table = find_table(file_, loaded.extent.start, SHT_SYMTAB);
  if (!table) table = find_table(file_, loaded.extent.start, SHT_DYNSYM);
  if (!table) return;
  names_at_ = table->strings.sh_offset;
  for_each_symbol(file_, table->symbols, [&](const Elf64_Sym& symbol) {
    const bool is_thread_local = ELF64_ST_TYPE(symbol.st_info) == STT_TLS;
    const uint64_t address = loaded.base + symbol.st_value;
    const bool can_change = ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT &&
                            is_inside(loaded.writable, address) &&
                            !loaded.read_only.contains(address);
    if ((is_thread_local || can_change) && symbol.st_size >= 8 &&
        variables_.size() < kMostVariables)
      variables_.push_back({key_of(symbol.st_value, is_thread_local),
                            static_cast<uint32_t>(symbol.st_size), symbol.st_name});
  });
  std::sort(variables_.begin(), variables_.end(),
            [](const Variable& a, const Variable& b) { return a.key < b.key; });
}

const VariableNames::Variable* VariableNames::at(uint64_t offset, bool is_thread_local) const {
  const uint64_t key = key_of(offset, is_thread_local);
  const auto after = std::partition_point(variables_.begin(), variables_.end(),
                                          [&](const Variable& one) { return one.key <= key; });
  return after != variables_.begin() && key - after[-1].key < after[-1].size ? &after[-1] : nullptr;
}

std::string VariableNames::name_of(const Variable& variable) const {
  const auto text = read_at<char>(file_, names_at_ + variable.name, kLongestName);
  return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

}  // namespace pagescope::gc
