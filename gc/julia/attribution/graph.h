// Julia's objects as the tracer sees them.
#pragma once

#include <vector>

#include "julia/heap/heap_walk.h"
#include "julia/layout/shapes.h"
#include "recorder/tracing/tracer.h"

namespace pagescope::gc::julia {

class Graph {
 public:
  struct Shape : julia::Shape {
    pagescope_name name;
  };

  // After the walk's last pass, in the same pause.
  Graph(const Runtime& julia, HeapWalk& walk) : julia_(julia), walk_(walk) {}

  // Whether tracing from it could count nothing.
  bool has_nothing_to_add(Address object);

  // Counted where they were met, but not looked into: each is a root of its own.
  std::vector<Address> modules;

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
