// The tables take megabytes, so they are read a piece at a time and never mapped.
#include "recorder/host/local_symbols.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "base/descriptor.h"

namespace pagescope::gc {
namespace {

constexpr size_t kPieceBytes = 2048 * sizeof(Elf64_Sym);
constexpr size_t kLongestName = 256;
constexpr size_t kFirstPageBytes = 4096;  // the headers and the build id

template <class T>
std::vector<T> read_at(const Descriptor& file, uint64_t offset, size_t bytes) {
  std::vector<T> items(bytes / sizeof(T));
  const ssize_t got =
      pread(file.get(), items.data(), items.size() * sizeof(T), static_cast<off_t>(offset));
  items.resize(std::max<ssize_t>(got, 0) / sizeof(T));
  return items;
}

// By where each is in the string table. A name may also be the end of a longer one.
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

}  // namespace

std::map<std::string_view, uint64_t> find_local_symbols(
    const void* code, const std::vector<std::string_view>& names) {
  Dl_info library{};
  if (!dladdr(code, &library)) return {};
  const Descriptor file(open(library.dli_fname, O_RDONLY | O_CLOEXEC));
  const auto first_page = read_at<char>(file, 0, kFirstPageBytes);
  if (first_page.size() != kFirstPageBytes ||
      std::memcmp(first_page.data(), library.dli_fbase, kFirstPageBytes) != 0)
    return {};

  const auto& header = *static_cast<const Elf64_Ehdr*>(library.dli_fbase);
  const auto sections =
      read_at<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  const auto table = std::find_if(sections.begin(), sections.end(),
                                  [](const Elf64_Shdr& one) { return one.sh_type == SHT_SYMTAB; });
  if (table == sections.end() || table->sh_link >= sections.size()) return {};

  const auto wanted = locate(file, sections[table->sh_link], names);
  std::map<std::string_view, uint64_t> addresses;
  for (uint64_t start = 0; start < table->sh_size; start += kPieceBytes)
    for (const Elf64_Sym& symbol : read_at<Elf64_Sym>(
             file, table->sh_offset + start, std::min(kPieceBytes, table->sh_size - start)))
      if (const auto name = wanted.find(symbol.st_name); name != wanted.end())
        addresses[name->second] = reinterpret_cast<uint64_t>(library.dli_fbase) + symbol.st_value;
  return addresses;
}

}  // namespace pagescope::gc
