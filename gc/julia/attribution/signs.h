// Base's containers and views, which can keep far more than they use.
#pragma once

#include <optional>
#include <vector>

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

// A Vector, a Dict, an IdDict or an IOBuffer.
class Container {
 public:
  struct Fill {
    uint64_t entries = 0, room = 0, bytes = 0;
  };

  static std::optional<Container> of(const Runtime& julia, Address type);
  Fill fill_of(const Runtime& julia, Address object) const;

 private:
  uint32_t count_ = 0;            // where its number of entries is
  std::vector<uint32_t> arrays_;  // where its storage is; none for a Vector
  uint32_t slots_per_entry_ = 1;
};

// A SubString or a SubArray. It is usually stored inline, in a struct or in an array's element.
class Slice {
 public:
  // The slices stored inline in an object of this type, or the type itself if it is a slice.
  static std::vector<Slice> in(const Runtime& julia, Address type);

  const char* name() const { return is_string_ ? "SubString" : "SubArray"; }
  // `base` is the object or the element.
  Address parent(Address base) const { return load(base + parent_); }
  uint64_t length(Address base) const;
  uint64_t parents_length(const Runtime& julia, Address base) const;

 private:
  struct Extent {
    std::optional<uint32_t> first;
    uint32_t last;
  };

  static void collect(const Runtime& julia, Address type, uint32_t at, int depth,
                      std::vector<Slice>& slices);
  bool add_extent(const Runtime& julia, Address index_type, uint32_t at);

  bool is_string_ = false;
  uint32_t parent_ = 0;
  std::vector<Extent> extents_;  // its length is their product
};

}  // namespace pagescope::gc::julia
