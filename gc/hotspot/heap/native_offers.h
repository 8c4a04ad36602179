// Java keeps the address of native memory in a `long`. So any word of an object may be one.
#pragma once

#include <vector>

#include "hotspot/heap/heap.h"
#include "malloc/owners/offers.h"

namespace pagescope::gc::hotspot {

class Liveness;

class NativeOffers {
 public:
  NativeOffers(Heap& heap, Liveness& liveness, Offers& offers);

  void add_live(Address object, const Class& type, uint64_t size) {
    if (type.is_array() && (!type.has_long_elements || size > kLongestArrayBytes)) return;
    if (type.kind == Class::Kind::stack_chunk) return;
    for (const Cleaner& cleaner : cleaners_)
      if (type.klass == cleaner.klass) note_cleaner(object, cleaner);
    offers_.add_words(type.name, Claim::object, object, {object + sizeof(Address), object + size});
  }

 private:
  static constexpr uint64_t kLongestArrayBytes = 64U << 10;

  // A phantom reference, with the action that it runs once its referent has died.
  struct Cleaner {
    Address klass;
    Offset referent, action;
  };

  void note_cleaner(Address object, const Cleaner& cleaner);

  Heap& heap_;
  Liveness& liveness_;
  Offers& offers_;
  std::vector<Cleaner> cleaners_;
};

// The memory that the compilers keep for their next job.
void offer_compiler_arenas(const Layout& layout, SnapshotWriter& snapshot);

}  // namespace pagescope::gc::hotspot
