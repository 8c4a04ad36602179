// Julia's objects as the tracer sees them.
#pragma once

#include <mutex>
#include <vector>

#include "julia/attribution/signs.h"
#include "julia/heap/heap_walk.h"
#include "julia/layout/shapes.h"
#include "recorder/tracing/visitor.h"

namespace pagescope::gc::julia {

// The modules that tracing met. Each is counted there, but traced later as a root of its own.
struct MetModules {
  std::mutex mutex;  // while several threads trace
  std::vector<Address> list;
};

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
  Graph(const Runtime& julia, HeapWalk& walk, MetModules& modules)
      : julia_(julia), large_(walk.large_objects()), types_(walk.types()), modules_(modules) {}

  // Whether tracing from it could count nothing.
  bool has_nothing_to_add(Address object);

  // 16 bytes. Only objects with no fields lie closer together, and confusing those hardly matters.
  static unsigned granule_bits() { return 4; }
  static uint64_t type_of(Address object) { return tag_of(object); }
  static bool needs_leader(const Shape& /*shape*/) { return false; }
  static bool folds(Address /*object*/) { return true; }
  Shape shape_of(Address object);
  bool is_leaf(Address object);
  bool can_be_deferred(Address object) { return !is_leaf(object); }
  void visit(Address object, uint32_t piece, Place<Shape>& place, Visitor<Graph>& visitor);
  void note_fill(Address container, const Place<Shape>& place, Visitor<Graph>& visitor);

 private:
  Shape::Kind kind_of(Address object);

  const Runtime& julia_;
  const LargeObjects& large_;
  TypeCache types_;
  MetModules& modules_;
  AddressMap<Shape::Kind> kinds_;
};

}  // namespace pagescope::gc::julia
