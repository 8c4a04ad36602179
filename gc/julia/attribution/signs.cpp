// Fields are looked up by name, so a type that has changed is merely not recognised.
#include "julia/attribution/signs.h"

#include "julia/layout/shapes.h"

namespace pagescope::gc::julia {
namespace {

// Of an Array or a Memory: how many elements it has room for, and their size.
std::pair<uint64_t, uint64_t> room_of(const Runtime& julia, Address array) {
  const Address name = array ? julia.type.name(julia.type_of(array)) : 0;
  const auto& fields = julia.array;
  if (name == julia.builtin.array_name && !fields.memory)
    return {fields.dimensions(array) == 1 ? fields.capacity(array) : fields.length(array),
            fields.element_size(array)};
  if (name == julia.builtin.array_name) return room_of(julia, fields.memory(array));
  if (!name || name != julia.builtin.memory_name) return {0, 0};
  return {julia.memory.length(array), julia.type.size(julia.type.layout(julia.type_of(array)))};
}

}  // namespace

std::optional<Container> Container::of(const Runtime& julia, Address type) {
  Container container;
  if (julia.type.name(type) == julia.builtin.array_name) {
    const Address dimensions = julia.parameters_of(type)[1];
    if (julia.type_of(dimensions) != julia.builtin.int64 || load(dimensions) != 1) return {};
    container.count_ = (julia.array.memory ? julia.array.memory.offset() + sizeof(Address)
                                           : julia.array.length.offset());
    return container;
  }
  const std::string_view name = name_in_base(julia, type);
  using Names = std::vector<const char*>;
  const Names arrays = name == "Dict"              ? Names{"slots", "keys", "vals"}
                       : name == "IdDict"          ? Names{"ht"}
                       : name == "GenericIOBuffer" ? Names{"data"}
                                                   : Names{};
  if (arrays.empty()) return {};
  const auto count = field_named(julia, type, name == "GenericIOBuffer" ? "size" : "count");
  if (!count || count->type != julia.builtin.int64) return {};
  container.count_ = count->offset;
  container.slots_per_entry_ = name == "IdDict" ? 2 : 1;
  for (const char* array : arrays) {
    const auto field = field_named(julia, type, array);
    if (!field || !field->is_reference) return {};
    container.arrays_.push_back(field->offset);
  }
  return container;
}

Container::Fill Container::fill_of(const Runtime& julia, Address object) const {
  Fill fill{load(object + count_)};
  const auto add = [&](Address array) {
    const auto [room, element] = room_of(julia, array);
    fill.room = room / slots_per_entry_;
    fill.bytes += room * element;
  };
  if (arrays_.empty()) add(object);
  for (const uint32_t offset : arrays_) add(load(object + offset));
  return fill;
}

std::vector<Slice> Slice::in(const Runtime& julia, Address type) {
  std::vector<Slice> slices;
  collect(julia, type, 0, 0, slices);
  return slices;
}

void Slice::collect(const Runtime& julia, Address type, uint32_t at, int depth,
                    std::vector<Slice>& slices) {
  constexpr int kDeepest = 3;
  const std::vector<StructField> fields = fields_of(julia, type);
  const std::string_view name = fields.empty() ? "" : name_in_base(julia, type);
  if (name != "SubString" && name != "SubArray") {
    for (const StructField& field : fields)
      if (!field.is_reference && depth < kDeepest)
        collect(julia, field.type, at + field.offset, depth + 1, slices);
    return;
  }
  Slice slice;
  slice.is_string_ = name == "SubString";
  const auto parent = field_named(julia, type, slice.is_string_ ? "string" : "parent");
  const auto extent = field_named(julia, type, slice.is_string_ ? "ncodeunits" : "indices");
  if (!parent || !parent->is_reference || !extent || extent->is_reference) return;
  slice.parent_ = at + parent->offset;
  if (slice.is_string_) {
    if (parent->type != julia.builtin.string) return;
    slice.extents_ = {{std::nullopt, at + extent->offset}};
  }
  for (const StructField& index : fields_of(julia, slice.is_string_ ? 0 : extent->type))
    if (index.is_reference ||
        !slice.add_extent(julia, index.type, at + extent->offset + index.offset))
      return;
  slices.push_back(std::move(slice));
}

bool Slice::add_extent(const Runtime& julia, Address index_type, uint32_t at) {
  if (index_type == julia.builtin.int64) return true;
  const std::vector<StructField> fields = fields_of(julia, index_type);
  const std::string_view name = fields.empty() ? "" : name_in_base(julia, index_type);
  if (name == "Slice") return !fields[0].is_reference && add_extent(julia, fields[0].type, at);
  if ((name != "OneTo" && name != "UnitRange") || fields[0].type != julia.builtin.int64)
    return false;
  extents_.push_back(
      {fields.size() > 1 ? std::optional(at) : std::nullopt, at + fields.back().offset});
  return true;
}

uint64_t Slice::length(Address base) const {
  uint64_t length = 1;
  for (const auto& [first, last] : extents_)
    length *= load(base + last) - (first ? load(base + *first) - 1 : 0);
  return length;
}

uint64_t Slice::parents_length(const Runtime& julia, Address base) const {
  return is_string_ ? load(parent(base)) : room_of(julia, parent(base)).first;
}

}  // namespace pagescope::gc::julia
