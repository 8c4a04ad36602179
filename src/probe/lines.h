// Source lines for addresses of code.
#pragma once

#include <llvm/Object/ObjectFile.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pagescope::probe {

struct Line {
  uint64_t address = 0;
  uint32_t number = 0;
  std::string function, file;  // with no control characters
};

// An address has several where calls were inlined, innermost first, and none without DWARF.
std::vector<Line> lines_at(const llvm::object::ObjectFile& object,
                           const std::vector<uint64_t>& addresses);

}  // namespace pagescope::probe
