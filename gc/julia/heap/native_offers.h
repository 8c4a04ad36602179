// What Julia's objects keep outside its heap: through a Ptr, or as an array around foreign memory.
#pragma once

#include "julia/heap/type_cache.h"
#include "malloc/owners/offers.h"

namespace pagescope::gc::julia {

// In the last pass of a collection.
class NativeOffers {
 public:
  NativeOffers(const Runtime& julia, SnapshotWriter& snapshot);

  // For a marked object whose type may_point_outside.
  void add(Address object, const TypeInfo& type);
  // Julia keeps every Symbol for good, in memory that it maps for such things.
  void add_symbols();

 private:
  void add_array(Address object, const TypeInfo& type, Claim claim, Range data, bool is_foreign);

  const Runtime& julia_;
  SnapshotWriter& snapshot_;
  Offers& offers_;
  AddressSet awaiting_finalizer_;
  bool has_any_awaiting_ = false;
};

}  // namespace pagescope::gc::julia
