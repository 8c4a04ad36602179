// Julia's objects as the tracer sees them.
#pragma once

#include <vector>

#include "julia/attribution/signs.h"
#include "julia/heap/heap_walk.h"
#include "julia/layout/shapes.h"
#include "recorder/tracing/tracer.h"

namespace pagescope::gc::julia {

class Graph {
 public:
  struct Shape : julia::Shape {
    pagescope_name name;
    bool is_container;
    std::optional<Container> container{};
    std::optional<uint32_t> channel_size{};                  // where a Channel has its limit
    std::vector<std::pair<Slice, pagescope_name>> slices{};  // in it, or in each element
  };

  // After the walk's last pass, in the same pause.
  Graph(const Runtime& julia, HeapWalk& walk) : julia_(julia), walk_(walk) {}

  // Whether tracing from it could count nothing.
  bool has_nothing_to_add(Address object);

  // Counted where they were met, but not looked into: each is a root of its own.
  std::vector<Address> modules;

  // Only objects with no fields are closer, and which of those is shared hardly matters.
  static unsigned granule_bits() { return 4; }
  static uint64_t type_of(Address object) { return tag_of(object); }
  static bool folds(Address /*object*/) { return true; }
  Shape shape_of(Address object);
  bool is_leaf(Address object);
  void visit(Address object, uint32_t piece, Place<Shape>& place, Tracer<Graph>& tracer);

 private:
  Shape::Kind kind_of(Address object);

  const Runtime& julia_;
  HeapWalk& walk_;
  AddressMap<Shape::Kind> kinds_;
};

}  // namespace pagescope::gc::julia
