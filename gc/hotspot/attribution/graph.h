// Java's objects as the tracer sees them.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "hotspot/attribution/loaders.h"
#include "hotspot/attribution/signs.h"
#include "hotspot/layout/internals.h"
#include "recorder/tracing/visitor.h"

namespace pagescope::gc::hotspot {

class Graph {
 public:
  struct Shape : Class {
    bool is_container;
    bool may_lead_further;             // beyond its fields, to frames, classes or a loader
    std::vector<Offset> references{};  // those of its fields that are followed
    std::optional<Storage> storage{};
    Role role{};
  };
  using Place = gc::Place<Shape>;

  Graph(Heap heap, const Internals* internals, const Loaders& loaders)
      : heap_(std::move(heap)), internals_(internals), loaders_(loaders) {}

  // A ThreadLocal's values go by the name of its static field.
  void note_static(Address klass, std::string_view field, Address object);

  // Only with compact headers can an object take 8 bytes.
  unsigned granule_bits() const { return heap_.layout.object.class_word < 8 ? 3 : 4; }
  // The search for what is alive has checked every reference that leads here.
  uint64_t type_of(Address object) const { return heap_.klass_at(object); }
  Shape shape_of(Address object);
  static bool needs_leader(const Shape& shape) { return shape.kind == Class::Kind::stack_chunk; }
  // An Object[] inside an Object[] is seldom the same structure again.
  bool folds(Address object) { return !heap_.class_at(object).is_array(); }
  bool is_leaf(Address object);
  bool can_be_deferred(Address object) { return !is_leaf(object); }
  void visit(Address object, uint32_t piece, Place& place, Visitor<Graph>& visitor);

 private:
  struct ThreadLocals {
    std::mutex mutex;
    std::map<Address, std::string> names;
  };

  std::string name_of_thread_local(Address object) const;
  std::string label_of(const Class& type, Offset offset);
  const Loader* spare_loader_of(Address object, const Class& type);
  void reach_elements(Address array, uint32_t piece, Place& place, Visitor<Graph>& visitor);
  void reach_fields(Address object, Place& place, Visitor<Graph>& visitor);
  void reach_classes(Address loader, Place& place, Visitor<Graph>& visitor);
  void note_signs(Address object, Place& place, Visitor<Graph>& visitor);
  void note_storage(Address object, const Place& place, Visitor<Graph>& visitor);

  Heap heap_;
  const Internals* const internals_;
  const Loaders& loaders_;
  const std::shared_ptr<ThreadLocals> thread_locals_ = std::make_shared<ThreadLocals>();
  // By class.
  AddressMap<bool> is_thread_local_;
  AddressMap<Offset> list_sizes_;
  AddressMap<std::string_view> field_names_;  // by class and offset
};

}  // namespace pagescope::gc::hotspot
