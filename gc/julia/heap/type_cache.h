// Each type's interned name. It is keyed by address, so it must not outlive one pause.
#pragma once

#include <array>
#include <memory>
#include <mutex>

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

// Each thread needs a copy. The copies share what they find out.
class TypeCache {
 public:
  TypeCache(const Runtime& julia, SnapshotWriter& snapshot, Spelling spelling)
      : julia_(julia), snapshot_(snapshot), spelling_(spelling) {}

  TypeInfo operator[](Address tag) {
    Recent& recent = recent_[hash_of(tag, kRecentBits)];
    if (recent.tag != tag) recent = {tag, find(tag)};
    return recent.info;
  }

  pagescope_name intern(std::string_view text) { return snapshot_.intern(text); }

 private:
  static constexpr unsigned kRecentBits = 8;

  struct Recent {
    Address tag = 0;
    TypeInfo info;
  };
  struct Shared {
    std::mutex mutex;
    AddressMap<TypeInfo> known;
  };

  TypeInfo find(Address tag);
  TypeInfo describe(Address tag) const;

  const Runtime& julia_;
  SnapshotWriter& snapshot_;
  const Spelling spelling_;
  const std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::array<Recent, 1U << kRecentBits> recent_{};
};

}  // namespace pagescope::gc::julia
