#include "hotspot/attribution/graph.h"

namespace pagescope::gc::hotspot {

namespace kind = format::branch_kind;

void Graph::note_static(Address klass, std::string_view field, Address object) {
  constexpr size_t kMostNames = 4096;
  const Address type = type_of(object);
  if (!is_thread_local_.find(type)) {
    bool& is_one = is_thread_local_.remember(type);
    for (Address base = type; base && !is_one; base = heap_.classes.super_of(base))
      is_one = internal_name(heap_.layout, heap_.memory, base) == "java/lang/ThreadLocal";
  }
  if (is_thread_local_[type] && thread_locals_.size() < kMostNames)
    thread_locals_.try_emplace(object, heap_.classes.name_of(klass) + '.' + std::string(field));
}

Graph::Shape Graph::shape_of(Address object) {
  const Class type = heap_.class_at(object);
  const std::string_view name = internal_name(heap_.layout, heap_.memory, type.klass);
  const bool is_jdks = name.rfind("java/", 0) == 0 || name.rfind("jdk/", 0) == 0;
  if (type.is_array()) return {type, true, std::nullopt};
  return {type, is_jdks, Storage::of(heap_, type.klass), Role::of(heap_, type.klass)};
}

// Of its class or, for a Class, of the one that it stands for.
const Loader* Graph::spare_loader_of(Address object, const Class& type) {
  const Loader* loader =
      type.kind == Class::Kind::mirror
          ? heap_.classes.loader_of_class(load<Address>(object + heap_.layout.mirror.klass))
          : type.loader;
  return loader && loader->is_spare ? loader : nullptr;
}

bool Graph::is_leaf(Address object) {
  const Object whole = heap_.object_at(object);
  return whole.size <= sizeof(Address) ||
         (!spare_loader_of(object, whole.type) &&
          (whole.type.kind == Class::Kind::mirror || !whole.type.has_references()));
}

// Empty for a field that the JVM injected.
std::string Graph::label_of(const Class& type, Offset offset) const {
  for (const Field& field : heap_.classes.fields_of(type.klass))
    if (!field.is_static && field.offset == offset) return "." + std::string(field.name);
  return "";
}

void Graph::visit(Address object, uint32_t piece, Place& place, Tracer<Graph>& tracer) {
  const Shape& type = place.shape;
  if (type.kind != Class::Kind::mirror) {  // whose static fields are roots, or its loader's
    if (piece == 0 && tracer.is_counting())
      tracer.count(
          place, heap_.page_of(object),
          type.kind == Class::Kind::plain ? type.size : heap_.class_and_size_at(object).second);
    if ((type.storage || type.role.kind != Role::Kind::none) && !tracer.is_surveying())
      note_signs(object, place, tracer);
    if (type.kind == Class::Kind::references)
      reach_elements(heap_.object_at(object), piece, place, tracer);
    else if (type.kind != Class::Kind::primitives &&
             (type.kind != Class::Kind::plain || type.has_references()))
      reach_fields(object, place, tracer);
    if (type.kind == Class::Kind::loader) reach_classes(object, place, tracer);
  }
  if (const Loader* loader = piece == 0 ? spare_loader_of(object, type) : nullptr)
    tracer.reach(heap_.classes.object_of(*loader), tracer.step(place, 0, [&] {
      return tracer.step(place.path, {", class loader", place.type, kind::kInside});
    }));
}

void Graph::reach_elements(const Object& array, uint32_t piece, Place& place,
                           Tracer<Graph>& tracer) {
  const Range all = heap_.slots_of(array);
  const Range slots = Heap::piece_of(all, piece);
  if (slots.end < all.end) tracer.continue_with(array.address, place, piece + 1);
  const PathId path = tracer.step(place, 1, [] { return HolderTable::kElements; });
  if (piece == 0 && slots.end < all.end) tracer.note_bulk(path);
  for (Address slot = slots.start; slot < slots.end; slot += heap_.layout.object.reference_size)
    tracer.reach(heap_.reference_at(slot), path);
}

void Graph::reach_fields(Address object, Place& place, Tracer<Graph>& tracer) {
  const Shape& type = place.shape;
  size_t index = 0;
  type.each_reference(heap_.layout.object.reference_size, [&](Offset field) {
    ++index;
    const Address target = heap_.reference_at(object + field);
    const std::vector<Offset>& links = type.role.links;
    if (!target || std::count(links.begin(), links.end(), field)) return;
    PathId path = tracer.step(place, index, [&] { return label_of(type, field); });
    if (field == type.role.value && type.role.kind == Role::Kind::thread_local_entry &&
        !tracer.is_surveying()) {
      const auto name = thread_locals_.find(heap_.reference_at(object + type.role.key));
      const std::string label =
          " of " + (name == thread_locals_.end() ? "a ThreadLocal" : name->second);
      path = tracer.step(path, {label, place.type, kind::kThreadLocal, true});
    }
    tracer.reach(target, path);
  });
  if (type.kind == Class::Kind::stack_chunk && internals_)
    internals_->each_of_stack_chunk(object, type.klass,
                                    [&](Address local) { tracer.reach(local, place.path); });
}

void Graph::reach_classes(Address loader, Place& place, Tracer<Graph>& tracer) {
  uint64_t classes = 0;
  loaders_.each_part_of(loader, [&](const Loader& part) {
    heap_.classes.each_class(part, [&](Address klass) {
      ++classes;
      heap_.each_static(klass, [&](std::string_view field, Address object) {
        note_static(klass, field, object);
        const std::string label = tracer.is_surveying()
                                      ? ""
                                      : ", static " + without_numbers(heap_.classes.name_of(klass) +
                                                                      '.' + std::string(field));
        tracer.reach(object, tracer.step(place.path, {label, place.type}));
      });
      tracer.reach(heap_.classes.resolved_references_of(klass), place.path);
    });
  });
  if (classes && !tracer.is_surveying())
    tracer.note(place, {0, format::sign_kind::kLoader, place.shape.name, 1, classes,
                        loaders_.is_discarded(loader), 0});
}

void Graph::note_signs(Address object, Place& place, Tracer<Graph>& tracer) {
  const Role& role = place.shape.role;
  if (place.shape.storage) note_storage(object, *place.shape.storage, place, tracer);
  if (role.kind == Role::Kind::queue &&
      (!role.capacity || load<int32_t>(object + role.capacity) == INT32_MAX))
    tracer.note(place, {0, format::sign_kind::kUnboundedQueue, place.shape.name, 1});
  if (role.kind != Role::Kind::weak_entry) return;
  const Address key = heap_.reference_at(object + role.key);
  const Address value = heap_.reference_at(object + role.value);
  bool keeps_key = key == value;
  if (value)
    heap_.object_at(value).type.each_reference(
        heap_.layout.object.reference_size,
        [&](Offset field) { keeps_key |= heap_.reference_at(value + field) == key; });
  if (key && keeps_key) tracer.note(place, {0, format::sign_kind::kKeepsKey, place.shape.name, 1});
}

void Graph::note_storage(Address object, const Storage& storage, Place& place,
                         Tracer<Graph>& tracer) {
  const Address target = heap_.reference_at(object + storage.storage);
  if (!target) return;
  const uint64_t used = load<uint32_t>(object + storage.used);
  const Object array = heap_.object_at(target);
  if (!array.type.is_array()) {  // a list
    if (!list_sizes_.find(array.type.klass))
      list_sizes_.remember(array.type.klass) = heap_.classes.offset_of(array.type.klass, "size");
    return tracer.note_slice(place, place.shape.name, used, target,
                             load<uint32_t>(target + list_sizes_[array.type.klass]));
  }
  const uint64_t room = load<uint32_t>(target + heap_.layout.object.array_length) >>
                        (storage.shift ? load<uint8_t>(object + *storage.shift) & 1 : 0);
  if (storage.is_slice)
    tracer.note_slice(place, place.shape.name, used, target, room);
  else
    tracer.note_container(place, used, room, array.size);
}

}  // namespace pagescope::gc::hotspot
