#include "hotspot/layout/classes.h"

#include <algorithm>

#include "hotspot/layout/type_names.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr uint64_t kWord = 8;
constexpr size_t kEndless = 100'000'000;

// A layout helper is an instance's size, or else negative: a tag, then bytes that give an array's
// header size, element type and element shift.
constexpr int32_t kSlowPathBit = 1;
constexpr int32_t kReferenceArrayTag = -2;
constexpr int32_t kLongType = 11;  // as in the bytecode `newarray`

// A full collection keeps these referents too.
bool holds_referent(std::string_view base) {
  return base == "java/lang/ref/SoftReference" || base == "java/lang/ref/FinalReference";
}

}  // namespace

Classes::Classes(const Layout& layout, const ReadableMemory& memory, SnapshotWriter* snapshot)
    : layout_(layout), memory_(memory), snapshot_(snapshot) {
  list_loaders();
  size_t count = 0;
  for (const Loader& loader : shared_->loaders)
    each_class(loader, [&](Address) {
      if (++count > kEndless) refuse_layout("the list of classes has no end");
    });
  shared_->loaded.reserve(count);
  for (const Loader& loader : shared_->loaders)
    each_class(loader, [&](Address klass) { shared_->loaded.push_back(klass); });
  std::sort(shared_->loaded.begin(), shared_->loaded.end());
}

void Classes::list_loaders() {
  const Address newest = memory_.read(layout_.loader.first);
  const auto older = [&](Address data) { return memory_.read(data + layout_.loader.next); };
  size_t count = 0;
  for (Address data = newest; data; data = older(data))
    if (++count > kEndless) refuse_layout("the list of loaders has no end");
  shared_->loaders.reserve(count);
  for (Address data = newest; data; data = older(data)) shared_->loaders.emplace_back(data);
  std::sort(shared_->loaders.begin(), shared_->loaders.end(),
            [](Loader a, Loader b) { return a.data() < b.data(); });

  shared_->loaders_by_age.resize(count);
  for (Address data = newest; data; data = older(data)) {
    const uint32_t index = shared_->loaders_by_age[--count] =
        loader_at(data) - shared_->loaders.data();
    if (!memory_.read<bool>(data + layout_.loader.is_for_hidden_class))
      shared_->loaders_by_object.push_back(index);
  }
  std::sort(shared_->loaders_by_object.begin(), shared_->loaders_by_object.end(),
            [&](uint32_t a, uint32_t b) {
              return object_of(shared_->loaders[a]) < object_of(shared_->loaders[b]);
            });
}

// Only the walk over dead objects can bring a stray address here.
bool Classes::is_class(Address klass) const {
  if (std::binary_search(shared_->loaded.begin(), shared_->loaded.end(), klass)) return true;
  const Range archive{layout_.klass.shared_start, layout_.klass.shared_end};
  return archive.contains(klass) && memory_.contains({klass, klass + layout_.klass.size}) &&
         archive.contains(load<Address>(klass + layout_.klass.name));
}

Class Classes::look_up(Address klass) {
  if (!klass) return {};
  std::unique_lock lock(shared_->mutex);
  if (const Class* known = shared_->described.find(klass)) return *known;
  lock.unlock();
  Class type = describe(klass);
  if (!type.klass) return type;
  const std::string name = snapshot_ ? name_of(klass) : "";
  lock.lock();
  if (const Class* known = shared_->described.find(klass)) return *known;
  if (snapshot_) type.name = snapshot_->intern(name);
  return shared_->described.remember(klass) = type;
}

Class Classes::describe(Address klass) {
  const auto helper =
      is_class(klass) ? memory_.read<int32_t>(klass + layout_.klass.layout_helper) : 0;
  if (helper == 0) return {};

  Class type;
  type.klass = klass;
  type.loader = loader_of_class(klass);
  if (helper > 0) {
    type.size = helper & ~kSlowPathBit;
    describe_instance(type);
  } else {
    type.kind =
        helper >> 30 == kReferenceArrayTag ? Class::Kind::references : Class::Kind::primitives;
    type.size = helper >> 16 & 0xff;
    type.element_shift = helper & 3;
    type.has_long_elements = (helper >> 8 & 0xff) == kLongType;
  }
  return type;
}

void Classes::describe_instance(Class& type) const {
  const auto words = [&](Offset field) { return memory_.read<uint32_t>(type.klass + field); };
  // The oop maps follow the class's two method tables.
  const Address maps =
      type.klass + layout_.klass.size +
      (words(layout_.klass.vtable_words) + words(layout_.klass.itable_words)) * kWord;
  type.maps = reinterpret_cast<const OopMapBlock*>(maps);
  type.map_count = words(layout_.klass.oop_map_words);
  for (uint32_t i = 0; i < type.map_count; ++i) {
    const auto block = memory_.read<OopMapBlock>(maps + i * sizeof(OopMapBlock));
    if (block.offset + uint64_t{block.count} * layout_.object.reference_size > type.size)
      refuse_layout("a field lies outside its object");
  }

  for (Address base = type.klass; base; base = super_of(base)) {
    const std::string_view name = internal_name(layout_, memory_, base);
    if (name == "java/lang/Class") type.kind = Class::Kind::mirror;
    if (name == "java/lang/ClassLoader") type.kind = Class::Kind::loader;
    if (name == "jdk/internal/vm/StackChunk") {
      type.kind = Class::Kind::stack_chunk;
      type.stack_words = offset_of(base, "size");
    }
    // `discovered` links the references that await their queue.
    if (holds_referent(name)) type.unmapped[0] = offset_of(base, "referent");
    if (name == "java/lang/ref/Reference") type.unmapped[1] = offset_of(base, "discovered");
  }
}

Loader* Classes::loader_at(Address data) {
  const auto found =
      std::partition_point(shared_->loaders.begin(), shared_->loaders.end(),
                           [&](const Loader& loader) { return loader.data() < data; });
  return found != shared_->loaders.end() && found->data() == data ? &*found : nullptr;
}

Loader* Classes::loader_of_class(Address klass) {
  return klass ? loader_at(memory_.read(klass + layout_.klass.loader)) : nullptr;
}

Loader* Classes::loader_of_object(Address class_loader) {
  const auto found = std::partition_point(
      shared_->loaders_by_object.begin(), shared_->loaders_by_object.end(),
      [&](uint32_t index) { return object_of(shared_->loaders[index]) < class_loader; });
  const bool is_there = found != shared_->loaders_by_object.end() &&
                        object_of(shared_->loaders[*found]) == class_loader;
  return is_there ? &shared_->loaders[*found] : nullptr;
}

std::string Classes::name_of(Address klass) const {
  return java_name(internal_name(layout_, memory_, klass));
}

Address Classes::mirror_of(Address klass) const {
  return memory_.object_of_handle(klass + layout_.klass.mirror);
}

Address Classes::constants_of(Address klass) const {
  if (memory_.read<int32_t>(klass + layout_.klass.layout_helper) <= 0) return 0;
  return memory_.read(klass + layout_.klass.constants);
}

Address Classes::resolved_references_of(Address klass) const {
  const Address pool = constants_of(klass);
  const Address cache = pool ? memory_.read(pool + layout_.constants.cache) : 0;
  return cache ? memory_.object_of_handle(cache + layout_.constants.resolved_references) : 0;
}

std::vector<Field> Classes::fields_of(Address klass) const {
  std::vector<Field> fields;
  for (Address base = constants_of(klass) ? klass : 0; base; base = super_of(base))
    for (const Field& field : declared_fields(layout_, memory_, base))
      if (base == klass || !field.is_static) fields.push_back(field);
  return fields;
}

std::optional<Offset> Classes::find_offset(Address klass, std::string_view field) const {
  const std::vector<Field> fields = fields_of(klass);
  for (auto found = fields.rbegin(); found != fields.rend(); ++found)  // a subclass may hide it
    if (found->name == field && !found->is_static) return found->offset;
  return std::nullopt;
}

Offset Classes::offset_of(Address klass, std::string_view field) const {
  if (const std::optional<Offset> offset = find_offset(klass, field)) return *offset;
  refuse_layout(name_of(klass) + " has no field " + std::string(field));
}

}  // namespace pagescope::gc::hotspot
