// Finds symbols by name, also those that a library does not export.
#pragma once

#include <llvm/Object/ObjectFile.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pagescope::probe {

struct Symbol {
  std::string name;
  uint64_t address = 0;  // as linked
  uint64_t size = 0;     // Mach-O has no sizes: there, the distance to the next symbol
};

// In the order of `names`, without those defined nowhere or at several addresses. Throws Unusable.
std::vector<Symbol> find_symbols(const llvm::object::ObjectFile& object,
                                 const std::vector<std::string>& names);

// The name of the function that each address is in; empty where there is none.
std::vector<std::string> functions_at(const llvm::object::ObjectFile& object,
                                      const std::vector<uint64_t>& addresses);

}  // namespace pagescope::probe
