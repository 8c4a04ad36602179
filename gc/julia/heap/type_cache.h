// Each type's interned name. It is keyed by address, so it must not outlive one pause.
#pragma once

#include "julia/layout/type_names.h"
#include "recorder/memory/address_map.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc::julia {

struct TypeInfo {
  pagescope_name name = 0;
  bool is_array = false;
  bool is_root = false;  // a task or a method
};

class TypeCache {
 public:
  TypeCache(const Runtime& julia, SnapshotWriter& snapshot, Spelling spelling)
      : julia_(julia), snapshot_(snapshot), spelling_(spelling) {}

  TypeInfo operator[](Address tag) {
    if (const TypeInfo* known = known_.find(tag)) return *known;
    return resolve(tag);
  }

 private:
  TypeInfo resolve(Address tag) {
    const std::string name = type_name(julia_, tag, spelling_);
    TypeInfo info;
    if (!name.empty()) {
      info.name = snapshot_.intern(name);
      info.is_array = tag != julia_.builtin.buffer_tag &&
                      julia_.type.name(julia_.type_for_tag(tag)) == julia_.builtin.array_name;
      const Address type = julia_.type_for_tag(tag);
      info.is_root = type == julia_.builtin.task || type == julia_.builtin.method;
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
