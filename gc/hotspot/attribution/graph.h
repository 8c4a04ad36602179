// Java's objects as the tracer sees them.
#pragma once

#include <map>

#include "hotspot/attribution/loaders.h"
#include "hotspot/attribution/signs.h"
#include "hotspot/layout/internals.h"
#include "recorder/tracing/tracer.h"

namespace pagescope::gc::hotspot {

class Graph {
 public:
  struct Shape : Class {
    bool is_container;
    std::optional<Storage> storage;
    Role role{};
  };
  using Place = gc::Place<Shape>;

  Graph(Heap& heap, const Internals* internals, const Loaders& loaders)
      : heap_(heap), internals_(internals), loaders_(loaders) {}

  // A ThreadLocal's values go by the name of its static field.
  void note_static(Address klass, std::string_view field, Address object);

  // Only with compact headers can an object take 8 bytes.
  unsigned granule_bits() const { return heap_.layout.object.class_word < 8 ? 3 : 4; }
  // The search for what is alive has checked every reference that leads here.
  uint64_t type_of(Address object) { return heap_.class_at(object).klass; }
  Shape shape_of(Address object);
  // An Object[] inside an Object[] is seldom the same structure again.
  bool folds(Address object) { return !heap_.class_at(object).is_array(); }
  bool is_leaf(Address object);
  void visit(Address object, uint32_t piece, Place& place, Tracer<Graph>& tracer);

 private:
  std::string label_of(const Class& type, Offset offset) const;
  const Loader* spare_loader_of(Address object, const Class& type);
  void reach_elements(const Object& array, uint32_t piece, Place& place, Tracer<Graph>& tracer);
  void reach_fields(Address object, Place& place, Tracer<Graph>& tracer);
  void reach_classes(Address loader, Place& place, Tracer<Graph>& tracer);
  void note_signs(Address object, Place& place, Tracer<Graph>& tracer);
  void note_storage(Address object, const Storage& storage, Place& place, Tracer<Graph>& tracer);

  Heap& heap_;
  const Internals* const internals_;
  const Loaders& loaders_;
  std::map<Address, std::string> thread_locals_;
  // By class.
  AddressMap<bool> is_thread_local_;
  AddressMap<Offset> list_sizes_;
};

}  // namespace pagescope::gc::hotspot
