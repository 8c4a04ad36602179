// Drives the hooks over the whole heap, from the sweep phase of one collection.
//
// A full collection may take two passes. The first frees young garbage while old garbage is still
// marked; the second marks everything. So liveness comes from the last pass, and the garbage of
// the first is remembered and put back in the slots that the last finds free.
#pragma once

#include <deque>
#include <map>

#include "julia/heap/stripe_walk.h"
#include "recorder/host/crew.h"
#include "recorder/output/serializer.h"

namespace pagescope::gc::julia {

class HeapWalk {
 public:
  HeapWalk(const Runtime& julia, SnapshotWriter& snapshot, Serializer& pages, Spelling spelling);

  void first_of_two_passes(Crew& crew);
  void last_pass(Crew& crew);

  // What the last pass found.
  TypeCache& types() { return types_; }
  const LargeObjects& large_objects() const { return large_; }
  const std::deque<Address>& live_roots() const { return live_roots_; }  // see TypeInfo

 private:
  void walk_pools(Crew& crew, NativeOffers* offers, bool is_only_for_garbage);
  void write_large_objects(NativeOffers* offers, bool only_dead);

  const Runtime& julia_;
  SnapshotWriter& snapshot_;
  TypeCache types_;
  Serializer& serializer_;
  std::deque<Address> live_roots_;
  LargeObjects large_;
  std::map<Address, Stripe> stripes_;  // by number
};

}  // namespace pagescope::gc::julia
