// Where the references are in an object of some type, and what to call each.
#pragma once

#include <string>
#include <vector>

#include "julia/runtime.h"

namespace pagescope::gc::julia {

struct Reference {
  uint32_t offset = 0;
  std::string label;  // ".name", or empty for a step that users never write
};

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
  std::vector<Reference> references;
  uint32_t stride = 0;
};

Shape shape_of(const Runtime& julia, Address tag);
// The references of a plain struct, whatever its kind.
std::vector<Reference> references_of(const Runtime& julia, Address type);

}  // namespace pagescope::gc::julia
