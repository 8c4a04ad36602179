#include "hotspot/path_tracer.h"

#include "hotspot/region_walk.h"

namespace pagescope::gc::hotspot {

void PathTracer::trace(Address root, PathId path) {
  seen_.insert(root);
  work_.add_object(root, path);
  work_.drain(
      heap_, [&](const Object& object, PathId at) { scan(object, at); },
      [&](Address object, PathId at) { reach(object, at); });
}

void PathTracer::scan(const Object& object, PathId path) {
  Class& type = object.type;
  if (type.kind == Class::Kind::mirror) return;  // its static fields are roots of their own
  Place& place = place_of(type, path);
  HeldObjects::Sum& sum = place.held.on_page(heap_.page_of(object.address));
  ++sum.count;
  sum.bytes += object.size;
  for (size_t i = 0; i < type.references.size(); ++i)
    if (const Address target = heap_.reference_at(object.address + type.references[i]);
        is_new(target))
      reach(target, step(place, type, i));
  if (const Range slots = heap_.slots_of(object); slots.start < slots.end)
    work_.add_slots(slots, step(place, type, 0));
}

PathTracer::Place& PathTracer::place_of(Class& type, PathId path) {
  Place*& place = places_by_key_[static_cast<uint64_t>(path) << 32 | type.index];
  if (place) return *place;
  // An Object[] inside an Object[] is seldom the same structure again.
  if (!type.is_array()) path = table_.fold(path, type.klass);
  places_.push_back({path, table_.held(path, name_in(snapshot_, heap_, type)), {}});
  place = &places_.back();
  place->steps.resize(type.is_array() ? 1 : type.references.size());
  return *place;
}

PathId PathTracer::step(Place& place, const Class& type, size_t index) {
  std::optional<PathId>& known = place.steps[index];
  if (known) return *known;
  std::string label(type.is_array() ? HolderTable::kElements : "");  // empty for an injected field
  std::vector<Field>& fields = fields_[type.klass];
  if (fields.empty()) fields = heap_.classes.fields_of(type.klass);
  for (const Field& field : fields)
    if (!field.is_static && field.offset == type.references[index])
      label = "." + std::string(field.name);
  return known.emplace(table_.step(place.path, type.klass, label));
}

}  // namespace pagescope::gc::hotspot
