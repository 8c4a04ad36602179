// The loaded classes and their loaders. It is keyed by address, so it lasts for one safepoint.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "hotspot/fields.h"
#include "page_profiler.h"
#include "recorder/address_map.h"

namespace pagescope::gc::hotspot {

// A ClassLoaderData. Its classes live and die together.
struct Loader {
  Address object = 0;  // 0 for the boot loader
  std::vector<Address> classes;
  bool is_live = false;
};

struct Class {
  enum class Kind : uint8_t { plain, mirror, loader, stack_chunk, references, primitives };

  bool is_array() const { return kind >= Kind::references; }

  Address klass = 0;
  uint32_t index = 0;
  Kind kind = Kind::plain;
  uint8_t element_shift = 0;
  Offset size = 0;         // of an instance, or of an array's header
  Offset stack_words = 0;  // where a stack chunk keeps its length
  // The fields that keep an object alive. A weak or phantom referent is not among them.
  std::vector<Offset> references;
  Loader* loader = nullptr;  // null for a class that is archived and not yet loaded
  pagescope_name name = 0;   // once it has been interned
};

class Classes {
 public:
  Classes(const Layout& layout, const ReadableMemory& memory);

  // Null if no class is there. A dead object can outlast its class.
  Class* find(Address klass) {
    if (klass == recent_klass_) return recent_;
    Class** known = known_.find(klass);
    recent_ = known && *known ? *known : describe(klass, known);
    recent_klass_ = klass;
    return recent_;
  }

  std::deque<Loader>& loaders() { return loaders_; }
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
  Offset offset_of(Address klass, std::string_view field) const;

 private:
  Class* describe(Address klass, bool is_loaded);
  void describe_instance(Class& type) const;
  Address super_of(Address klass) const { return memory_.read(klass + layout_.klass.super); }

  const Layout& layout_;
  const ReadableMemory& memory_;
  std::deque<Loader> loaders_;
  std::deque<Class> described_;
  AddressMap<Class*> known_;  // null until it is described
  AddressMap<Loader*> loaders_by_data_, loaders_by_object_;
  Address recent_klass_ = 0;
  Class* recent_ = nullptr;
};

}  // namespace pagescope::gc::hotspot
