#include "hotspot/liveness.h"

namespace pagescope::gc::hotspot {

void Liveness::trace_from(Address root) {
  mark(root);
  work_.drain(
      heap_, [&](const Object& object, auto) { scan(object); },
      [&](Address object, auto) { mark(object); });
}

void Liveness::scan(const Object& object) {
  const Class& type = object.type;
  keep(type.loader);
  for (const Offset field : type.references) mark(heap_.reference_at(object.address + field));
  if (type.kind == Class::Kind::plain) return;
  if (const Range slots = heap_.slots_of(object); slots.start < slots.end)
    work_.add_slots(slots, {});
  if (type.kind == Class::Kind::mirror)
    keep(heap_.classes.loader_of_class(load<Address>(object.address + heap_.layout.mirror.klass)));
  if (type.kind == Class::Kind::loader) keep(heap_.classes.loader_of_object(object.address));
  has_stack_chunks_ |= type.kind == Class::Kind::stack_chunk;
}

void Liveness::mark_classes(Loader& loader) {
  loader.is_live = true;
  mark(loader.object);
  for (const Address klass : loader.classes) {
    mark(heap_.classes.mirror_of(klass));
    mark(heap_.classes.resolved_references_of(klass));
  }
}

}  // namespace pagescope::gc::hotspot
