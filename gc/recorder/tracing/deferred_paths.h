// An object that the mark stack defers loses its own path. This keeps what the paths of each type's
// deferred objects have in common.
#pragma once

#include <optional>

#include "recorder/tracing/holder_table.h"

namespace pagescope::gc {

class DeferredPaths {
 public:
  void add(uint64_t type, PathId path, HolderTable& table) {
    if (by_type_.size() < kMostTypes) by_type_[type];
    std::optional<PathId>& common = entry_of(type);
    if (common && common != path) {
      table.sink().omit("to stay within its memory budget, the profiler cut some paths short");
      path = table.paths.cut_to_common_start(*common, path);
    }
    common = path;
  }
  PathId of(uint64_t type) { return entry_of(type).value(); }
  void clear() {
    by_type_.clear();
    of_others_.reset();
    ++age_;
  }
  // Never 0. Until it changes, there is no need to add a type at the same path again.
  uint32_t age() const { return age_; }

 private:
  static constexpr size_t kMostTypes = 1024;

  std::optional<PathId>& entry_of(uint64_t type) {
    std::optional<PathId>* own = by_type_.find(type);
    return own ? *own : of_others_;
  }

  AddressMap<std::optional<PathId>> by_type_;
  std::optional<PathId> of_others_;
  uint32_t age_ = 1;
};

}  // namespace pagescope::gc
