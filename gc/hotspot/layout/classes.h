// The loaded classes and their loaders, known by address and so good for only one safepoint. A
// program may have a million classes, so only a few words are kept for each.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "hotspot/layout/fields.h"
#include "page_profiler.h"
#include "recorder/memory/address_map.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc::hotspot {

// A ClassLoaderData. Its classes live and die together.
class Loader {
 public:
  explicit Loader(Address data) : high_(data >> 32), low_(data) {}

  Address data() const { return Address{high_} << 32 | low_; }
  bool is_live() const { return __atomic_load_n(&is_live_, __ATOMIC_RELAXED); }
  // Of several threads, returns true for the first.
  bool set_live() { return !__atomic_exchange_n(&is_live_, true, __ATOMIC_RELAXED); }

  bool is_spare = false;  // see attribution/loaders.h

 private:
  bool is_live_ = false;
  uint16_t high_;
  uint32_t low_;
};

struct OopMapBlock {
  Offset offset;
  uint32_t count;
};

struct Class {
  enum class Kind : uint8_t { plain, mirror, loader, stack_chunk, references, primitives };
  bool is_array() const { return kind >= Kind::references; }
  bool has_references() const { return map_count || kind == Kind::references; }

  // Calls visit(Offset) for each field that keeps an object alive. A weak or phantom referent is
  // not among them.
  template <class Visit>
  [[gnu::always_inline]] void each_reference(Offset reference_size, Visit visit) const {
    const std::array<uint8_t, 2> others = unmapped;  // `visit` may overwrite this cached Class
    for (const OopMapBlock *map = maps, *end = maps + map_count; map != end; ++map)
      for (uint32_t i = 0; i < map->count; ++i) visit(map->offset + i * reference_size);
    for (const uint8_t field : others)
      if (field) visit(field);
  }

  Address klass = 0;                  // 0 for no class
  const OopMapBlock* maps = nullptr;  // the JVM's own
  Loader* loader = nullptr;           // null for a class that is archived and not yet loaded
  Offset size = 0;                    // of an instance, or of an array's header
  pagescope_name name = 0;
  uint16_t map_count = 0;
  std::array<uint8_t, 2> unmapped{};  // fields that the maps of a Reference leave out
  uint8_t stack_words = 0;            // where a stack chunk keeps its length
  uint8_t element_shift = 0;
  bool has_long_elements = false;
  Kind kind = Kind::plain;
};

// Each thread needs a copy. The copies share the loaders, and what they find out.
class Classes {
 public:
  // With no snapshot, every class's `name` is 0.
  Classes(const Layout& layout, const ReadableMemory& memory, SnapshotWriter* snapshot);

  // No class if none is there: a dead object can outlast its class. Good until the next call.
  [[gnu::always_inline]] const Class& find(Address klass) {
    Class& recent = recent_[hash_of(klass, kRecentBits)];
    if (recent.klass != klass) recent = look_up(klass);
    return recent;
  }

  // The oldest is first.
  template <class Visit>
  void each_loader(Visit visit) {
    for (const uint32_t index : shared_->loaders_by_age) visit(shared_->loaders[index]);
  }
  // The newest is first.
  template <class Visit>
  void each_class(const Loader& loader, Visit visit) const {
    for (Address klass = memory_.read(loader.data() + layout_.loader.classes); klass;
         klass = memory_.read(klass + layout_.klass.next))
      visit(klass);
  }
  // Its ClassLoader. 0 for the boot loader.
  Address object_of(const Loader& loader) const {
    return memory_.object_of_handle(loader.data() + layout_.loader.object);
  }

  // Both are null if there is none, as for a loader that has defined no class.
  Loader* loader_of_class(Address klass);
  Loader* loader_of_object(Address class_loader);

  std::string name_of(Address klass) const;
  Address mirror_of(Address klass) const;
  // 0 for an array, and for a class that is still being loaded.
  Address constants_of(Address klass) const;
  // The array of the strings and call sites that its code has resolved, or 0.
  Address resolved_references_of(Address klass) const;
  // Its own static fields, and the instance fields of it and its superclasses.
  std::vector<Field> fields_of(Address klass) const;
  std::optional<Offset> find_offset(Address klass, std::string_view field) const;
  Offset offset_of(Address klass, std::string_view field) const;  // throws if there is none
  Address super_of(Address klass) const { return memory_.read(klass + layout_.klass.super); }

 private:
  static constexpr unsigned kRecentBits = 11;

  struct Shared {
    std::vector<Loader> loaders;  // by address
    std::vector<uint32_t> loaders_by_age, loaders_by_object;
    std::vector<Address> loaded;  // sorted
    std::mutex mutex;
    AddressMap<Class> described;  // a cache
  };

  void list_loaders();
  Loader* loader_at(Address data);
  bool is_class(Address klass) const;
  Class look_up(Address klass);
  Class describe(Address klass);
  void describe_instance(Class& type) const;

  const Layout& layout_;
  const ReadableMemory& memory_;
  SnapshotWriter* const snapshot_;
  const std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::vector<Class> recent_ = std::vector<Class>(1U << kRecentBits);
};

}  // namespace pagescope::gc::hotspot
