// The loaded classes and their loaders. It is keyed by address, so it lasts for one safepoint. A
// program may have a million classes, so it keeps only a few words for each.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "hotspot/layout/fields.h"
#include "page_profiler.h"
#include "recorder/memory/address_map.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc::hotspot {

// A ClassLoaderData. Its classes live and die together.
struct Loader {
  Address data : 62;
  Address is_live : 1;
  Address is_spare : 1;  // see attribution/loaders.h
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
  void each_reference(Offset reference_size, Visit visit) const {
    for (const OopMapBlock* map = maps; map != maps + map_count; ++map)
      for (uint32_t i = 0; i < map->count; ++i) visit(map->offset + i * reference_size);
    for (const uint8_t field : unmapped)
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
  Kind kind = Kind::plain;
};

class Classes {
 public:
  // With no snapshot, every class's `name` is 0.
  Classes(const Layout& layout, const ReadableMemory& memory, SnapshotWriter* snapshot);

  // No class if none is there: a dead object can outlast its class. Good until the next call.
  const Class& find(Address klass) {
    if (klass == recent_->klass) return *recent_;
    const Class* known = klass ? described_.find(klass) : nullptr;
    return *(recent_ = known ? known : describe(klass));
  }

  // The oldest is first.
  template <class Visit>
  void each_loader(Visit visit) {
    for (const uint32_t index : loaders_by_age_) visit(loaders_[index]);
  }
  // The newest is first.
  template <class Visit>
  void each_class(const Loader& loader, Visit visit) const {
    for (Address klass = memory_.read(loader.data + layout_.loader.classes); klass;
         klass = memory_.read(klass + layout_.klass.next))
      visit(klass);
  }
  // Its ClassLoader. 0 for the boot loader.
  Address object_of(const Loader& loader) const {
    return memory_.object_of_handle(loader.data + layout_.loader.object);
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
  static const Class kNone;

  void list_loaders();
  Loader* loader_at(Address data);
  bool is_class(Address klass) const;
  const Class* describe(Address klass);
  void describe_instance(Class& type) const;

  const Layout& layout_;
  const ReadableMemory& memory_;
  SnapshotWriter* const snapshot_;
  std::vector<Loader> loaders_;  // by address
  std::vector<uint32_t> loaders_by_age_, loaders_by_object_;
  std::vector<Address> loaded_;  // sorted
  AddressMap<Class> described_;  // a cache
  const Class* recent_ = &kNone;
};

}  // namespace pagescope::gc::hotspot
