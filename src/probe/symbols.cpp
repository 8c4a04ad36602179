#include "probe/symbols.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Object/SymbolSize.h>

#include <map>

#include "probe/library.h"

namespace pagescope::probe {

std::vector<Symbol> find_symbols(const llvm::object::ObjectFile& object,
                                 const std::vector<std::string>& names) {
  using llvm::object::SymbolRef;
  if (object.symbols().empty()) {
    throw Unusable("has no symbol table; use a build of the runtime that is not stripped");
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

}  // namespace pagescope::probe
