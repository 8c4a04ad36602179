#include "hotspot/attribution/graph.h"

namespace pagescope::gc::hotspot {

bool Graph::is_leaf(Address object) {
  const Class& type = heap_.class_at(object);
  return type.kind == Class::Kind::mirror || !type.has_references();
}

// Empty for a field that the JVM injected.
std::string Graph::label_of(const Class& type, Offset offset) const {
  for (const Field& field : heap_.classes.fields_of(type.klass))
    if (!field.is_static && field.offset == offset) return "." + std::string(field.name);
  return "";
}

void Graph::visit(Address object, uint32_t piece, Place<Shape>& place, Tracer<Graph>& tracer) {
  const Class& type = place.shape;
  if (type.kind == Class::Kind::mirror) return;  // its static fields are roots of their own
  const Object whole = heap_.object_at(object);
  const Offset slot_size = heap_.layout.object.reference_size;
  if (piece == 0) tracer.count(place, heap_.page_of(object), whole.size);

  if (type.kind == Class::Kind::references) {
    const Range all = heap_.slots_of(whole);
    const Range slots = Heap::piece_of(all, piece);
    if (slots.end < all.end) tracer.continue_with(object, place, piece + 1);
    const PathId path = tracer.step(place, 0, [] { return HolderTable::kElements; });
    for (Address slot = slots.start; slot < slots.end; slot += slot_size)
      tracer.reach(heap_.reference_at(slot), path);
    return;
  }

  size_t index = 0;
  type.each_reference(slot_size, [&](Offset field) {
    if (const Address target = heap_.reference_at(object + field); tracer.is_new(target))
      tracer.reach(target, tracer.step(place, index, [&] { return label_of(type, field); }));
    ++index;
  });
  if (type.kind == Class::Kind::stack_chunk && internals_)
    internals_->each_of_stack_chunk(object, type.klass,
                                    [&](Address local) { tracer.reach(local, place.path); });
}

}  // namespace pagescope::gc::hotspot
