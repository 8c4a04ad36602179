#include "probe/structs.h"

#include <llvm/Support/LEB128.h>

#include <array>
#include <optional>

#include "probe/type_index.h"

namespace pagescope::probe {
namespace {

namespace dw = llvm::dwarf;
using Number = std::optional<uint64_t>;

// A negative constant wraps around, so sums with it still come out right.
Number constant(llvm::DWARFDie entry, dw::Attribute attribute) {
  const auto value = entry.find(attribute);
  if (!value || !value->isFormClass(llvm::DWARFFormValue::FC_Constant)) return {};
  return value->getRawUValue();
}

uint64_t element_count(llvm::DWARFDie dimension) {
  if (const Number count = constant(dimension, dw::DW_AT_count)) return *count;
  const Number last = constant(dimension, dw::DW_AT_upper_bound);
  return last ? *last + 1 : 0;
}

Number size_of(TypeIndex& types, llvm::DWARFDie type) {
  uint64_t elements = 1;
  for (int depth = 0; depth < kMaxTypeDepth; ++depth) {
    type = types.resolve(type);
    if (!type) break;
    if (const Number size = constant(type, dw::DW_AT_byte_size)) return elements * *size;
    if (llvm::is_contained(std::array{dw::DW_TAG_pointer_type, dw::DW_TAG_reference_type,
                                      dw::DW_TAG_rvalue_reference_type},
                           type.getTag())) {
      return elements * type.getDwarfUnit()->getAddressByteSize();
    }
    if (type.getTag() != dw::DW_TAG_array_type) break;
    for (const llvm::DWARFDie dimension : type.children()) elements *= element_count(dimension);
    type = type_of(type);
  }
  return {};
}

Number byte_offset_of(llvm::DWARFDie member) {
  const auto location = member.find(dw::DW_AT_data_member_location);
  if (!location) return 0;  // in a union
  const auto expression = location->getAsBlock();
  if (!expression) return constant(member, dw::DW_AT_data_member_location);
  // DWARF 2 spells a constant offset as an expression. Any other one is a virtual base.
  if (expression->empty() || expression->front() != dw::DW_OP_plus_uconst) return {};
  return llvm::decodeULEB128(expression->begin() + 1, nullptr, expression->end());
}

Number bit_offset_of(TypeIndex& types, llvm::DWARFDie member) {
  if (const Number bits = constant(member, dw::DW_AT_data_bit_offset)) return bits;
  const Number bytes = byte_offset_of(member);
  if (!bytes) return {};
  const Number from_top = constant(member, dw::DW_AT_bit_offset);
  if (!from_top) return *bytes * 8;

  // The older form of a bit-field counts from the most significant bit of its storage unit.
  if (!member.getDwarfUnit()->getContext().isLittleEndian()) return *bytes * 8 + *from_top;
  Number storage = constant(member, dw::DW_AT_byte_size);
  if (!storage) storage = size_of(types, type_of(member));
  const Number width = constant(member, dw::DW_AT_bit_size);
  if (!storage || !width) return {};
  return (*bytes + *storage) * 8 - *from_top - *width;
}

Number bit_size_of(TypeIndex& types, llvm::DWARFDie member) {
  if (const Number bits = constant(member, dw::DW_AT_bit_size)) return bits;
  const Number bytes = size_of(types, type_of(member));
  return bytes ? Number(*bytes * 8) : std::nullopt;
}

bool takes_space(llvm::DWARFDie entry) {
  const bool is_static = static_cast<bool>(entry.find(dw::DW_AT_declaration));
  return entry.getTag() == dw::DW_TAG_inheritance ||
         (entry.getTag() == dw::DW_TAG_member && !is_static);
}

void add_members(TypeIndex& types, llvm::DWARFDie record, const Field& outer, int depth,
                 std::vector<Field>& fields) {
  if (!is_record(record) || depth == kMaxTypeDepth) return;
  for (const llvm::DWARFDie member : record.children()) {
    if (!takes_space(member)) continue;
    const Number offset = bit_offset_of(types, member);
    const Number size = bit_size_of(types, member);
    if (!offset || !size) continue;
    Field field{outer.path, outer.bit_offset + *offset, *size};
    if (const char* name = member.getShortName()) {
      field.path.append(".").append(name);
      fields.push_back(field);
    }
    add_members(types, types.resolve(type_of(member)), field, depth + 1, fields);
  }
}

}  // namespace

std::vector<Struct> find_structs(const llvm::object::ObjectFile& object,
                                 const std::vector<std::string>& names) {
  TypeIndex types(object);
  std::vector<Struct> found;
  for (const std::string& name : names) {
    const llvm::DWARFDie record = types.find_record(name);
    const Number size = size_of(types, record);
    if (!size) continue;
    found.push_back({name, *size, {}});
    add_members(types, record, Field{name}, 0, found.back().fields);
  }
  return found;
}

}  // namespace pagescope::probe
