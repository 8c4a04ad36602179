// Finds the definitions of types in DWARF, reading no more units than it has to.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/DebugInfo/DWARF/DWARFDie.h>

#include "probe/dwarf.h"

namespace pagescope::probe {

// Bounds every walk along references, which could form a loop in a damaged file.
constexpr int kMaxTypeDepth = 64;

bool is_record(llvm::DWARFDie type);  // a struct, class or union
llvm::DWARFDie type_of(llvm::DWARFDie entry);

// Every member throws Unusable. A type that is not found is an invalid DWARFDie.
class TypeIndex {
 public:
  explicit TypeIndex(const llvm::object::ObjectFile& object);

  // The record that has this tag or typedef, whichever comes first; else the tag `_name`.
  llvm::DWARFDie find_record(llvm::StringRef name);
  // `type` without typedefs and qualifiers; if its unit only declares it, another's definition.
  llvm::DWARFDie resolve(llvm::DWARFDie type);

 private:
  llvm::DWARFDie find_tag(llvm::StringRef name);
  bool index_next_unit();

  const Dwarf dwarf_;
  unsigned next_unit_ = 0;
  llvm::StringMap<llvm::DWARFDie> tags_;
  llvm::StringMap<llvm::DWARFDie> typedefs_;
};

}  // namespace pagescope::probe
