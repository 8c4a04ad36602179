#include "probe/type_index.h"

#include <array>

#include "probe/library.h"

namespace pagescope::probe {
namespace {

namespace dw = llvm::dwarf;

bool is_alias(llvm::DWARFDie type) {
  return llvm::is_contained(
      std::array{dw::DW_TAG_typedef, dw::DW_TAG_const_type, dw::DW_TAG_volatile_type,
                 dw::DW_TAG_restrict_type, dw::DW_TAG_atomic_type},
      type.getTag());
}

llvm::DWARFDie without_aliases(llvm::DWARFDie type) {
  for (int depth = 0; type && depth < kMaxTypeDepth; ++depth) {
    if (!is_alias(type)) return type;
    type = type_of(type);
  }
  return {};
}

bool is_declaration(llvm::DWARFDie type) {
  return static_cast<bool>(type.find(dw::DW_AT_declaration));
}

}  // namespace

bool is_record(llvm::DWARFDie type) {
  return type && llvm::is_contained(std::array{dw::DW_TAG_structure_type, dw::DW_TAG_class_type,
                                               dw::DW_TAG_union_type},
                                    type.getTag());
}

llvm::DWARFDie type_of(llvm::DWARFDie entry) {
  return entry.getAttributeValueAsReferencedDie(dw::DW_AT_type);
}

TypeIndex::TypeIndex(const llvm::object::ObjectFile& object) : dwarf_(object, fail_damaged) {
  if (dwarf_.context->getNumCompileUnits() == 0) {
    throw Unusable(
        "has no DWARF debug information; use a build of the runtime that keeps it, or install its "
        "debug file");
  }
}

llvm::DWARFDie TypeIndex::find_record(llvm::StringRef name) {
  do {
    if (auto tag = tags_.lookup(name)) return tag;
    if (auto alias = typedefs_.lookup(name)) {
      const llvm::DWARFDie type = resolve(alias);
      if (is_record(type)) return type;
    }
  } while (index_next_unit());
  // Compilers drop a typedef that no code uses, even where a header names the struct by it.
  return typedefs_.count(name) ? llvm::DWARFDie() : tags_.lookup(("_" + name).str());
}

llvm::DWARFDie TypeIndex::resolve(llvm::DWARFDie type) {
  type = without_aliases(type);
  if (!is_record(type) || !is_declaration(type)) return type;
  // Only file scope is indexed, and a type there may share its name with one in a namespace.
  if (type.getParent() != type.getDwarfUnit()->getUnitDIE()) return {};
  return find_tag(type.getShortName());
}

llvm::DWARFDie TypeIndex::find_tag(llvm::StringRef name) {
  do {
    if (auto tag = tags_.lookup(name)) return tag;
  } while (index_next_unit());
  return {};
}

bool TypeIndex::index_next_unit() {
  if (next_unit_ == dwarf_.context->getNumCompileUnits()) return false;
  const auto unit =
      dwarf_.context->getUnitAtIndex(next_unit_++)->getUnitDIE(/*ExtractUnitDIEOnly=*/false);
  for (const llvm::DWARFDie entry : unit.children()) {
    const bool is_typedef = entry.getTag() == dw::DW_TAG_typedef;
    if (!is_typedef && (!is_record(entry) || is_declaration(entry))) continue;
    if (const char* name = entry.getShortName()) {
      (is_typedef ? typedefs_ : tags_).try_emplace(name, entry);
    }
  }
  return true;
}

}  // namespace pagescope::probe
