#include "julia/layout/shapes.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

constexpr uint64_t kForeignDescriptors = 3;  // only the type's own C code knows its references

// A layout is followed by a (size, offset) pair for each field, then the word offset of each
// reference. All are numbers of 1, 2 or 4 bytes.
class Descriptors {
 public:
  Descriptors(const Runtime& julia, Address layout)
      : first_(layout + julia.type.layout_size),
        width_(1U << julia.type.descriptor_kind(layout)),
        fields_(julia.type.field_count(layout)),
        references_(julia.type.descriptor_kind(layout) == kForeignDescriptors
                        ? 0
                        : julia.type.pointer_count(layout)) {}

  size_t reference_count() const { return references_; }
  uint32_t reference_offset(size_t index) const {
    return number(2 * fields_ + index) * sizeof(Address);
  }
  bool is_reference(size_t field) const { return number(2 * field) & 1; }
  uint32_t offset_of(size_t field) const { return number(2 * field + 1); }
  // Fields are in order of offset. An empty one shares its offset with the next.
  size_t field_at(uint32_t offset) const {
    size_t low = 0;
    for (size_t high = fields_; high - low > 1;) {
      const size_t middle = (low + high) / 2;
      (number(2 * middle + 1) <= offset ? low : high) = middle;
    }
    return low;
  }

 private:
  uint32_t number(size_t index) const { return Field{0, width_ * 8}(first_ + index * width_); }

  Address first_;
  uint32_t width_;
  size_t fields_, references_;
};

std::string label_of(const Runtime& julia, Address type, size_t field) {
  const Address name = julia.type.name(type);
  if (name == julia.builtin.array_name) return {};
  if (name == julia.builtin.tuple_name)
    return field < 8 ? '[' + std::to_string(field + 1) + ']' : "[]";
  if (name == julia.builtin.named_tuple_name)
    return std::string(".") + julia.text_of(words_at(julia.parameters_of(type)[0], 0)[field]);
  const Words names = elements_of(julia.type_name.field_names(name));
  const bool is_box = julia.type_name.module(name) == julia.builtin.core &&
                      std::string_view(julia.text_of(julia.type_name.name(name))) == "Box";
  return is_box || field >= names.count ? "" : std::string(".") + julia.text_of(names[field]);
}

std::vector<uint32_t> references_in(const Runtime& julia, Address layout) {
  const Descriptors descriptors(julia, layout);
  std::vector<uint32_t> references(descriptors.reference_count());
  for (size_t i = 0; i < references.size(); ++i) references[i] = descriptors.reference_offset(i);
  return references;
}

Shape memory_shape(const Runtime& julia, Address layout) {
  if (julia.type.elements_boxed(layout)) return {Shape::Kind::memory, {0}, sizeof(Address)};
  // Plain elements are described as having one reference, at offset -1.
  if (static_cast<int32_t>(julia.type.first_pointer(layout)) < 0)
    return {Shape::Kind::memory, {}, 0};
  return {Shape::Kind::memory, references_in(julia, layout),
          static_cast<uint32_t>(julia.type.size(layout))};
}

// Before 1.11, a flag in each array says whether its elements are inline. This shape is for those
// that are.
Shape old_array_shape(const Runtime& julia, Address type) {
  const Address element = julia.parameters_of(type)[0];
  const Address layout =
      julia.type_of(element) == julia.builtin.data_type ? julia.type.layout(element) : 0;
  const bool has_fields = layout && julia.type.field_count(layout);
  return {Shape::Kind::old_array,
          has_fields ? references_in(julia, layout) : std::vector<uint32_t>(), 0};
}

bool has_inline_pointer(const Runtime& julia, Address type, int depth) {
  constexpr int kDeepest = 4;
  if (depth > kDeepest || julia.type_of(type) != julia.builtin.data_type) return false;
  if (julia.type.name(type) == julia.builtin.pointer_name) return true;
  for (const StructField& field : fields_of(julia, type))
    if (!field.is_reference && has_inline_pointer(julia, field.type, depth + 1)) return true;
  return false;
}

}  // namespace

std::vector<StructField> fields_of(const Runtime& julia, Address type) {
  constexpr size_t kMostFields = 256;
  if (!type || julia.type_of(type) != julia.builtin.data_type) return {};
  const Address layout = julia.type.layout(type);
  const Address types = julia.type.field_types(type);
  if (!layout || !types || julia.type.descriptor_kind(layout) == kForeignDescriptors) return {};
  const Descriptors descriptors(julia, layout);
  std::vector<StructField> fields(
      std::min({julia.type.field_count(layout), elements_of(types).count, kMostFields}));
  for (size_t i = 0; i < fields.size(); ++i)
    fields[i] = {descriptors.offset_of(i), elements_of(types)[i], descriptors.is_reference(i)};
  return fields;
}

std::optional<StructField> field_named(const Runtime& julia, Address type, std::string_view name) {
  const std::vector<StructField> fields = fields_of(julia, type);
  const Words names = elements_of(julia.type_name.field_names(julia.type.name(type)));
  for (size_t i = 0; i < std::min(fields.size(), names.count); ++i)
    if (julia.text_of(names[i]) == name) return fields[i];
  return std::nullopt;
}

std::string_view name_in_base(const Runtime& julia, Address type) {
  const Address name = julia.type.name(type);
  const Address module = julia.type_name.module(name);
  const bool is_builtin = module == julia.builtin.base || module == julia.builtin.core;
  return is_builtin ? julia.text_of(julia.type_name.name(name)) : "";
}

bool has_raw_pointers(const Runtime& julia, Address type) {
  const Address name = julia.type.name(type);
  if (name == julia.builtin.memory_name)
    return !julia.type.elements_boxed(julia.type.layout(type)) &&
           has_inline_pointer(julia, julia.parameters_of(type)[1], 0);
  if (name == julia.builtin.array_name)  // since 1.11, its own pointer leads into its Memory
    return !julia.array.memory && has_inline_pointer(julia, julia.parameters_of(type)[0], 0);
  return has_inline_pointer(julia, type, 0);
}

std::vector<uint32_t> references_of(const Runtime& julia, Address type) {
  const Address layout = julia.type.layout(type);
  return julia.type.field_count(layout) ? references_in(julia, layout) : std::vector<uint32_t>();
}

std::string label_of_reference(const Runtime& julia, Address type, size_t index) {
  const Descriptors descriptors(julia, julia.type.layout(type));
  return label_of(julia, type, descriptors.field_at(descriptors.reference_offset(index)));
}

Shape shape_of(const Runtime& julia, Address tag) {
  using Kind = Shape::Kind;
  const Builtins& builtin = julia.builtin;
  const Address type = julia.type_for_tag(tag);
  if (tag == builtin.buffer_tag || type == builtin.weak_ref) return {};
  if (type == builtin.simple_vector) return {Kind::simple_vector, {0}, sizeof(Address)};
  if (type == builtin.module) return {Kind::module, {}, 0};
  if (type == builtin.task) return {Kind::task, {}, 0};
  if (std::count(builtin.compiler_types.begin(), builtin.compiler_types.end(), type))
    return {Kind::compiler, {}, 0};
  const Address name = julia.type.name(type);
  if (name == builtin.memory_name) return memory_shape(julia, julia.type.layout(type));
  if (name == builtin.array_name && !julia.array.memory) return old_array_shape(julia, type);
  std::vector<uint32_t> references = references_of(julia, type);
  return {references.empty() ? Kind::leaf : Kind::fields, std::move(references), 0};
}

}  // namespace pagescope::gc::julia
