#include "probe/symbols.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/SymbolSize.h>

#include <map>

#include "probe/library.h"

namespace pagescope::probe {

std::vector<Symbol> find_symbols(const llvm::object::ObjectFile& object,
                                 const std::vector<std::string>& names) {
  using llvm::object::SymbolRef;
  if (object.symbols().empty()) {
    throw Unusable(
        "has no symbol table; use a build of the runtime that is not stripped, or install its "
        "debug file");
  }

  llvm::StringMap<std::map<uint64_t, uint64_t>> sizes_by_address;
  for (const std::string& name : names) sizes_by_address.try_emplace(name);
  for (const auto& [symbol, size] : llvm::object::computeSymbolSizes(object)) {
    if (value_or_fail(symbol.getFlags()) &
        (SymbolRef::SF_Undefined | SymbolRef::SF_FormatSpecific)) {
      continue;
    }
    llvm::StringRef name = value_or_fail(symbol.getName());
    if (object.isMachO()) name.consume_front("_");
    if (auto wanted = sizes_by_address.find(name); wanted != sizes_by_address.end()) {
      uint64_t& largest = wanted->second[value_or_fail(symbol.getAddress())];
      largest = std::max(largest, size);
    }
  }

  std::vector<Symbol> found;
  for (const std::string& name : names) {
    const auto& definitions = sizes_by_address[name];
    if (definitions.size() != 1) continue;
    found.push_back({name, definitions.begin()->first, definitions.begin()->second});
  }
  return found;
}

std::vector<std::string> functions_at(const llvm::object::ObjectFile& object,
                                      const std::vector<uint64_t>& addresses) {
  std::multimap<uint64_t, size_t> wanted;
  for (size_t i = 0; i < addresses.size(); ++i) wanted.emplace(addresses[i], i);
  std::vector<std::string> names(addresses.size());
  for (const auto& [symbol, size] : llvm::object::computeSymbolSizes(object)) {
    if (value_or_fail(symbol.getType()) != llvm::object::SymbolRef::ST_Function) continue;
    const uint64_t start = value_or_fail(symbol.getAddress());
    for (auto at = wanted.lower_bound(start); at != wanted.end() && at->first - start < size; ++at)
      names[at->second] =
          llvm::demangle(value_or_fail(symbol.getName()).drop_front(object.isMachO()).str());
  }
  return names;
}

}  // namespace pagescope::probe
