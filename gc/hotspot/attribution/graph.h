// Java's objects as the tracer sees them.
#pragma once

#include "hotspot/heap/heap.h"
#include "hotspot/layout/internals.h"
#include "recorder/tracing/tracer.h"

namespace pagescope::gc::hotspot {

class Graph {
 public:
  using Shape = Class;

  Graph(Heap& heap, const Internals* internals) : heap_(heap), internals_(internals) {}

  uint64_t type_of(Address object) { return heap_.object_at(object).type.klass; }
  Shape shape_of(Address object) { return heap_.class_at(object); }
  // An Object[] inside an Object[] is seldom the same structure again.
  bool folds(Address object) { return !heap_.class_at(object).is_array(); }
  bool is_leaf(Address object);
  void visit(Address object, uint32_t piece, Place<Shape>& place, Tracer<Graph>& tracer);

 private:
  std::string label_of(const Class& type, Offset offset) const;

  Heap& heap_;
  const Internals* const internals_;
};

}  // namespace pagescope::gc::hotspot
