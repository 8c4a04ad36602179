#include "hotspot/attribution/signs.h"

#include <array>

namespace pagescope::gc::hotspot {
namespace {

struct Known {
  std::string_view type, storage, used;
  bool is_slice = false;
};

constexpr std::array kKnown{
    Known{"java/lang/AbstractStringBuilder", "value", "count"},
    Known{"java/io/ByteArrayOutputStream", "buf", "count"},
    Known{"java/io/CharArrayWriter", "buf", "count"},
    Known{"java/util/ArrayList", "elementData", "size"},
    Known{"java/util/Vector", "elementData", "elementCount"},
    Known{"java/util/PriorityQueue", "queue", "size"},
    Known{"java/util/HashMap", "table", "size"},
    Known{"java/util/Hashtable", "table", "count"},
    Known{"java/util/IdentityHashMap", "table", "size"},
    Known{"java/util/WeakHashMap", "table", "size"},
    Known{"java/util/ArrayList$SubList", "root", "size", true},
    Known{"java/nio/HeapByteBuffer", "hb", "capacity", true},
    Known{"java/nio/HeapCharBuffer", "hb", "capacity", true},
};

}  // namespace

std::optional<Storage> Storage::of(Heap& heap, Address klass) {
  Classes& classes = heap.classes;
  for (Address base = klass; base; base = classes.super_of(base)) {
    const std::string_view name = internal_name(heap.layout, heap.memory, base);
    const auto* known = std::find_if(kKnown.begin(), kKnown.end(),
                                     [&](const Known& each) { return each.type == name; });
    if (known == kKnown.end()) continue;
    const auto storage = classes.find_offset(base, known->storage);
    const auto used = classes.find_offset(base, known->used);
    if (!storage || !used) return std::nullopt;
    return Storage{known->is_slice, *storage, *used, classes.find_offset(base, "coder")};
  }
  return std::nullopt;
}

Role Role::of(Heap& heap, Address klass) {
  const std::string_view name = internal_name(heap.layout, heap.memory, klass);
  const auto offset_of = [&](const char* field) {
    return heap.classes.find_offset(klass, field).value_or(0);
  };
  Role role;
  if (name == "java/lang/ThreadLocal$ThreadLocalMap$Entry") role.kind = Kind::thread_local_entry;
  if (name == "java/util/WeakHashMap$Entry") role.kind = Kind::weak_entry;
  if (role.kind != Kind::none) return {role.kind, offset_of("referent"), offset_of("value"), 0, {}};
  if (name.rfind("java/util/concurrent/", 0) == 0 &&
      name.find("Linked") != std::string_view::npos && name.find('$') == std::string_view::npos)
    return {Kind::queue, 0, 0, offset_of("capacity"), {}};

  bool is_listed = lists_cleaners(heap, klass) || name == "jdk/internal/ref/CleanerImpl";
  for (Address base = klass; base && !is_listed; base = heap.classes.super_of(base))
    is_listed =
        internal_name(heap.layout, heap.memory, base) == "jdk/internal/ref/PhantomCleanable";
  for (const Field& field : is_listed ? heap.classes.fields_of(klass) : std::vector<Field>())
    if (!field.is_static && field.name != "referent" && field.name != "action" &&
        field.name != "thunk")
      role.links.push_back(field.offset);
  return role;
}

bool lists_cleaners(const Heap& heap, Address klass) {
  const std::string_view name = internal_name(heap.layout, heap.memory, klass);
  return name == "java/lang/ref/Finalizer" || name == "jdk/internal/ref/Cleaner";
}

}  // namespace pagescope::gc::hotspot
