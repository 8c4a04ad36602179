#include "hotspot/classes.h"

#include "hotspot/type_names.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr uint64_t kWord = 8;

// A layout helper is an instance's size, or else negative: a tag, then bytes that give an array's
// header size, element type and element shift.
constexpr int32_t kSlowPathBit = 1;
constexpr int32_t kReferenceArrayTag = -2;

// A full collection keeps these referents too.
bool holds_referent(std::string_view base) {
  return base == "java/lang/ref/SoftReference" || base == "java/lang/ref/FinalReference";
}

}  // namespace

Classes::Classes(const Layout& layout, const ReadableMemory& memory)
    : layout_(layout), memory_(memory) {
  for (Address data = memory.read(layout.loader.first); data;
       data = memory.read(data + layout.loader.next)) {
    Loader& loader = loaders_.emplace_back();
    loader.object = memory.object_of_handle(data + layout.loader.object);
    loaders_by_data_[data] = &loader;
    if (loader.object && !memory.read<bool>(data + layout.loader.is_for_hidden_class))
      loaders_by_object_[loader.object] = &loader;
    for (Address klass = memory.read(data + layout.loader.classes); klass;
         klass = memory.read(klass + layout.klass.next)) {
      if (known_.find(klass)) refuse_layout("a class is listed twice");
      known_[klass] = nullptr;
      loader.classes.push_back(klass);
    }
    if (loaders_.size() != loaders_by_data_.size()) refuse_layout("a loader is listed twice");
  }
}

Class* Classes::describe(Address klass, bool is_loaded) {
  const bool is_archived = klass >= layout_.klass.shared_start && klass < layout_.klass.shared_end;
  if (!is_loaded && !is_archived) return nullptr;
  // Only the walk over dead objects can bring a stray address here.
  if (!is_loaded && (!memory_.contains({klass, klass + layout_.klass.size}) ||
                     load<Address>(klass + layout_.klass.name) - layout_.klass.shared_start >=
                         layout_.klass.shared_end - layout_.klass.shared_start))
    return nullptr;
  const auto helper = memory_.read<int32_t>(klass + layout_.klass.layout_helper);
  if (helper == 0) return nullptr;
  Class& type = described_.emplace_back();
  type.klass = klass;
  type.index = described_.size();
  type.loader = loader_of_class(klass);
  if (helper > 0) {
    type.size = helper & ~kSlowPathBit;
    describe_instance(type);
  } else {
    type.kind =
        helper >> 30 == kReferenceArrayTag ? Class::Kind::references : Class::Kind::primitives;
    type.size = helper >> 16 & 0xff;
    type.element_shift = helper & 3;
  }
  return known_[klass] = &type;
}

void Classes::describe_instance(Class& type) const {
  struct OopMapBlock {
    Offset offset;
    uint32_t count;
  };
  const auto words = [&](Offset field) { return memory_.read<uint32_t>(type.klass + field); };
  // The oop maps follow the class's two method tables.
  const Address maps =
      type.klass + layout_.klass.size +
      (words(layout_.klass.vtable_words) + words(layout_.klass.itable_words)) * kWord;
  for (uint32_t i = 0; i < words(layout_.klass.oop_map_words); ++i) {
    const auto block = memory_.read<OopMapBlock>(maps + i * sizeof(OopMapBlock));
    if (block.offset + uint64_t{block.count} * layout_.object.reference_size > type.size)
      refuse_layout("a field lies outside its object");
    for (uint32_t j = 0; j < block.count; ++j)
      type.references.push_back(block.offset + j * layout_.object.reference_size);
  }
  for (Address base = type.klass; base; base = super_of(base)) {
    const std::string_view name = internal_name(layout_, memory_, base);
    if (name == "java/lang/Class") type.kind = Class::Kind::mirror;
    if (name == "java/lang/ClassLoader") type.kind = Class::Kind::loader;
    if (name == "jdk/internal/vm/StackChunk") {
      type.kind = Class::Kind::stack_chunk;
      type.stack_words = offset_of(base, "size");
    }
    // A Reference's oop map leaves these two out. `discovered` links those that await their queue.
    if (holds_referent(name)) type.references.push_back(offset_of(base, "referent"));
    if (name == "java/lang/ref/Reference") type.references.push_back(offset_of(base, "discovered"));
  }
}

Loader* Classes::loader_of_class(Address klass) {
  Loader** loader =
      klass ? loaders_by_data_.find(memory_.read(klass + layout_.klass.loader)) : nullptr;
  return loader ? *loader : nullptr;
}

Loader* Classes::loader_of_object(Address class_loader) {
  Loader** loader = loaders_by_object_.find(class_loader);
  return loader ? *loader : nullptr;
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

Offset Classes::offset_of(Address klass, std::string_view field) const {
  const std::vector<Field> fields = fields_of(klass);
  for (auto found = fields.rbegin(); found != fields.rend(); ++found)  // a subclass may hide it
    if (found->name == field && !found->is_static) return found->offset;
  refuse_layout(name_of(klass) + " has no field " + std::string(field));
}

}  // namespace pagescope::gc::hotspot
