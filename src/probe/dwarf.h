// Opens a file's DWARF, however it is compressed.
#pragma once

#include <llvm/DebugInfo/DWARF/DWARFContext.h>

#include <functional>
#include <memory>

namespace pagescope::probe {

struct Dwarf {
  // Throws Unusable.
  Dwarf(const llvm::object::ObjectFile& object, const std::function<void(llvm::Error)>& on_error);

  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> unpacked;  // `context` points into these
  std::unique_ptr<llvm::DWARFContext> context;
};

}  // namespace pagescope::probe
