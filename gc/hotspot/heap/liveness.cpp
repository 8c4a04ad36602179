#include "hotspot/heap/liveness.h"

namespace pagescope::gc::hotspot {

void Liveness::trace_from(Address root) {
  mark(root);
  marker_.drain();
}

void Liveness::scan(Address address, uint32_t piece) {
  const auto [type, size] = heap_.class_and_size_at(address);
  // Boxes and arrays of numbers are much of a heap, and keep only their class alive.
  const bool is_ordinary = type.kind == Class::Kind::plain || type.is_array();
  if (is_ordinary && !type.has_references()) return keep(type.loader);
  const Object object{address, type, size};
  if (object.type.kind != Class::Kind::plain) scan_slots(object, piece);
  if (piece == 0) scan_fields(object);
}

void Liveness::scan_slots(const Object& object, uint32_t piece) {
  const Range all = heap_.slots_of(object);
  const Range slots = Heap::piece_of(all, piece);
  if (slots.end < all.end) marker_.continue_with(object.address, piece + 1);
  for (Address slot = slots.start; slot < slots.end; slot += heap_.layout.object.reference_size)
    mark(heap_.reference_at(slot));
}

void Liveness::scan_fields(const Object& object) {
  const Class& type = object.type;
  keep(type.loader);
  type.each_reference(heap_.layout.object.reference_size,
                      [&](Offset field) { mark(heap_.reference_at(object.address + field)); });
  if (type.kind == Class::Kind::mirror)
    keep(heap_.classes.loader_of_class(load<Address>(object.address + heap_.layout.mirror.klass)));
  if (type.kind == Class::Kind::loader) keep(heap_.classes.loader_of_object(object.address));
  if (type.kind == Class::Kind::stack_chunk) scan_frames(object);
}

void Liveness::scan_frames(const Object& chunk) {
  if (stack_chunks.size() * sizeof(Address) < budget::for_detail() / 4)
    stack_chunks.push_back(chunk.address);
  if (internals_)
    internals_->each_of_stack_chunk(chunk.address, chunk.type.klass,
                                    [&](Address local) { mark(local); });
}

void Liveness::mark_classes(Loader& loader) {
  loader.is_live = true;
  mark(heap_.classes.object_of(loader));
  heap_.classes.each_class(loader, [&](Address klass) {
    mark(heap_.classes.mirror_of(klass));
    mark(heap_.classes.resolved_references_of(klass));
  });
}

}  // namespace pagescope::gc::hotspot
