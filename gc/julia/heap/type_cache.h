// Each type's interned name. It is keyed by address, so it must not outlive one pause.
#pragma once

#include "julia/layout/shapes.h"
#include "julia/layout/type_names.h"
#include "recorder/memory/address_map.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc::julia {

struct TypeInfo {
  pagescope_name name = 0;
  bool is_array = false;
  bool is_root = false;  // a task, a Channel, a Timer, a module, a method or a specialization
  // Only in a snapshot that looks for the owners of native memory.
  bool has_raw_pointers = false;
  bool has_elements = false;  // it is a Memory, or before 1.11 an Array

  bool may_point_outside() const { return has_raw_pointers || has_elements; }
};

class TypeCache {
 public:
  TypeCache(const Runtime& julia, SnapshotWriter& snapshot, Spelling spelling)
      : julia_(julia), snapshot_(snapshot), spelling_(spelling) {}

  TypeInfo operator[](Address tag) {
    if (const TypeInfo* known = known_.find(tag)) return *known;
    return resolve(tag);
  }

  pagescope_name intern(std::string_view text) { return snapshot_.intern(text); }

 private:
  static bool is_waited_for(std::string_view name) { return name == "Channel" || name == "Timer"; }

  TypeInfo resolve(Address tag) {
    const std::string name = type_name(julia_, tag, spelling_);
    TypeInfo info;
    if (!name.empty()) {
      info.name = snapshot_.intern(name);
      info.is_array = tag != julia_.builtin.buffer_tag &&
                      julia_.type.name(julia_.type_for_tag(tag)) == julia_.builtin.array_name;
      const Address type = julia_.type_for_tag(tag);
      info.is_root =
          type == julia_.builtin.task || type == julia_.builtin.method ||
          type == julia_.builtin.specialization || type == julia_.builtin.module ||
          (tag != julia_.builtin.buffer_tag && is_waited_for(name_in_base(julia_, type)));
      if (snapshot_.offers() && tag != julia_.builtin.buffer_tag) {
        info.has_raw_pointers = has_raw_pointers(julia_, type);
        info.has_elements = julia_.array.memory
                                ? julia_.type.name(type) == julia_.builtin.memory_name
                                : info.is_array;
      }
    }
    if (tag) known_.remember(tag) = info;
    return info;
  }

  const Runtime& julia_;
  SnapshotWriter& snapshot_;
  const Spelling spelling_;
  AddressMap<TypeInfo> known_;
};

}  // namespace pagescope::gc::julia
