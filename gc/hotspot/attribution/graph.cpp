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
  if (!is_thread_local_[type]) return;
  const std::lock_guard lock(thread_locals_->mutex);
  if (thread_locals_->names.size() < kMostNames)
    thread_locals_->names.try_emplace(object,
                                      heap_.classes.name_of(klass) + '.' + std::string(field));
}

std::string Graph::name_of_thread_local(Address object) const {
  const std::lock_guard lock(thread_locals_->mutex);
  const auto found = thread_locals_->names.find(object);
  return found == thread_locals_->names.end() ? "a ThreadLocal" : found->second;
}

Graph::Shape Graph::shape_of(Address object) {
  const Class type = heap_.class_at(object);
  const std::string_view name = internal_name(heap_.layout, heap_.memory, type.klass);
  const bool is_jdks = name.rfind("java/", 0) == 0 || name.rfind("jdk/", 0) == 0;
  const bool has_spare_loader = type.loader && type.loader->is_spare;
  if (type.is_array()) return {type, true, has_spare_loader};
  Shape shape{type, is_jdks, has_spare_loader || type.kind != Class::Kind::plain};
  shape.storage = Storage::of(heap_, type.klass);
  shape.role = Role::of(heap_, type.klass);
  const std::vector<Offset>& links = shape.role.links;
  type.each_reference(heap_.layout.object.reference_size, [&](Offset field) {
    if (!std::count(links.begin(), links.end(), field)) shape.references.push_back(field);
  });
  return shape;
}

// The loader of the object's class, if it is spare. A Class goes by the class that it stands for.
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
std::string Graph::label_of(const Class& type, Offset offset) {
  constexpr unsigned kOffsetBits = 20;  // a class has under 65,536 fields
  const uint64_t key = type.klass / 8 << kOffsetBits | offset;
  const std::string_view* known = field_names_.find(key);
  std::string_view name = known ? *known : "";
  if (!known) {
    for (const Field& field : heap_.classes.fields_of(type.klass))
      if (!field.is_static && field.offset == offset) name = field.name;
    field_names_.remember(key) = name;
  }
  return name.empty() ? "" : "." + std::string(name);
}

[[gnu::always_inline]] inline void Graph::reach_fields(Address object, Place& place,
                                                       Visitor<Graph>& visitor) {
  const Shape& type = place.shape;
  for (size_t index = 0; index < type.references.size(); ++index) {
    const Offset field = type.references[index];
    const Address target = heap_.reference_at(object + field);
    if (!target) continue;
    PathId path = visitor.step(place, 1 + index, [&] { return label_of(type, field); });
    if (type.role.kind == Role::Kind::thread_local_entry && field == type.role.value &&
        !visitor.is_surveying()) {
      const std::string label =
          " of " + name_of_thread_local(heap_.reference_at(object + type.role.key));
      path = visitor.step(path, {label, place.type, kind::kThreadLocal, true});
    }
    visitor.reach(target, path);
  }
}

[[gnu::always_inline]] inline void Graph::reach_elements(Address array, uint32_t piece,
                                                         Place& place, Visitor<Graph>& visitor) {
  const Range all = heap_.elements_of(array, place.shape);
  const Range slots = Heap::piece_of(all, piece);
  const bool begins_long_one = piece == 0 && slots.end < all.end;
  if (begins_long_one) visitor.continue_with(array, place, Heap::pieces_in(all));
  const PathId path = visitor.step(place, 1, [] { return HolderTable::kElements; });
  if (begins_long_one) visitor.note_bulk(path);
  heap_.each_in(slots, [&](Address element) { visitor.reach(element, path); });
}

void Graph::visit(Address object, uint32_t piece, Place& place, Visitor<Graph>& visitor) {
  const Shape& type = place.shape;
  // A mirror's static fields are not followed here: they are roots, or part of a spare loader.
  if (type.kind != Class::Kind::mirror) {
    if (piece == 0 && visitor.is_counting())
      visitor.count(place, heap_.page_of(object), heap_.size_at(object, type, UINT64_MAX));
    if ((type.storage || type.role.kind != Role::Kind::none) && !visitor.is_surveying())
      note_signs(object, place, visitor);
    type.kind == Class::Kind::references ? reach_elements(object, piece, place, visitor)
                                         : reach_fields(object, place, visitor);
  }
  if (!type.may_lead_further || piece != 0) return;
  if (type.kind == Class::Kind::stack_chunk && internals_)
    internals_->each_of_stack_chunk(object, type.klass,
                                    [&](Address local) { visitor.reach(local, place.path); });
  if (type.kind == Class::Kind::loader) reach_classes(object, place, visitor);
  if (const Loader* loader = spare_loader_of(object, type))
    visitor.reach(heap_.classes.object_of(*loader), visitor.step(place, 0, [&] {
      return visitor.step(place.path, {", class loader", place.type, kind::kInside});
    }));
}

void Graph::reach_classes(Address loader, Place& place, Visitor<Graph>& visitor) {
  uint64_t classes = 0;
  loaders_.each_part_of(loader, [&](const Loader& part) {
    heap_.classes.each_class(part, [&](Address klass) {
      ++classes;
      heap_.each_static(klass, [&](std::string_view field, Address object) {
        note_static(klass, field, object);
        const std::string label = visitor.is_surveying()
                                      ? ""
                                      : ", static " + without_numbers(heap_.classes.name_of(klass) +
                                                                      '.' + std::string(field));
        visitor.reach(object, visitor.step(place.path, {label, place.type}));
      });
      visitor.reach(heap_.classes.resolved_references_of(klass), place.path);
    });
  });
  if (classes && !visitor.is_surveying())
    visitor.note(place, {0, format::sign_kind::kLoader, place.shape.name, 1, classes,
                         loaders_.is_discarded(loader), 0});
}

void Graph::note_signs(Address object, Place& place, Visitor<Graph>& visitor) {
  const Role& role = place.shape.role;
  if (const std::optional<Storage>& storage = place.shape.storage)
    storage->is_slice ? note_storage(object, place, visitor)
                      : visitor.postpone(&Graph::note_storage, object, place);
  if (role.kind == Role::Kind::queue &&
      (!role.capacity || load<int32_t>(object + role.capacity) == INT32_MAX))
    visitor.note(place, {0, format::sign_kind::kUnboundedQueue, place.shape.name, 1});
  if (role.kind != Role::Kind::weak_entry) return;
  const Address key = heap_.reference_at(object + role.key);
  const Address value = heap_.reference_at(object + role.value);
  bool keeps_key = key == value;
  if (value)
    heap_.object_at(value).type.each_reference(
        heap_.layout.object.reference_size,
        [&](Offset field) { keeps_key |= heap_.reference_at(value + field) == key; });
  if (key && keeps_key) visitor.note(place, {0, format::sign_kind::kKeepsKey, place.shape.name, 1});
}

void Graph::note_storage(Address object, const Place& place, Visitor<Graph>& visitor) {
  const Storage& storage = *place.shape.storage;
  const Address target = heap_.reference_at(object + storage.storage);
  if (!target) return;
  const uint64_t used = load<uint32_t>(object + storage.used);
  const Object array = heap_.object_at(target);
  if (!array.type.is_array()) {  // a list
    if (!list_sizes_.find(array.type.klass))
      list_sizes_.remember(array.type.klass) = heap_.classes.offset_of(array.type.klass, "size");
    return visitor.note_slice(place, place.shape.name, used, target,
                              load<uint32_t>(target + list_sizes_[array.type.klass]));
  }
  const uint64_t room = load<uint32_t>(target + heap_.layout.object.array_length) >>
                        (storage.shift ? load<uint8_t>(object + *storage.shift) & 1 : 0);
  if (storage.is_slice)
    visitor.note_slice(place, place.shape.name, used, target, room);
  else
    visitor.note_container(place, used, room, array.size);
}

}  // namespace pagescope::gc::hotspot
