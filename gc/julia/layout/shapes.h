// Where the references are in an object of some type, and what to call each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

struct Shape {
  enum class Kind : uint8_t {
    leaf,
    fields,
    simple_vector,
    memory,     // since 1.11; `references` and `stride` describe one element
    old_array,  // before 1.11; likewise
    module,
    task,
    compiler,  // types, methods and their tables: everything is reachable through them
  };

  Kind kind = Kind::leaf;
  std::vector<uint32_t> references;  // their offsets
  uint32_t stride = 0;
};

Shape shape_of(const Runtime& julia, Address tag);
// The offsets of a plain struct's references, whatever its kind.
std::vector<uint32_t> references_of(const Runtime& julia, Address type);

struct StructField {
  uint32_t offset;
  Address type;
  bool is_reference;
};
// None for anything but a concrete struct or tuple. `type` may be 0.
std::vector<StructField> fields_of(const Runtime& julia, Address type);
std::optional<StructField> field_named(const Runtime& julia, Address type, std::string_view name);
// Without its parameters. Empty for a type that is neither Base's nor Core's.
std::string_view name_in_base(const Runtime& julia, Address type);

// Whether such an object, or each element of such an array, has a Ptr in it.
bool has_raw_pointers(const Runtime& julia, Address type);

// Names entry `index` of references_of(type): ".name", or empty for a step that users never write.
std::string label_of_reference(const Runtime& julia, Address type, size_t index);

}  // namespace pagescope::gc::julia
