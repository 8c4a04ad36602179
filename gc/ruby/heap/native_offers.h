// What Ruby's objects keep in malloc, and the pages that Ruby has but does not show.
#pragma once

#include "malloc/owners/offers.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {

void offer_blocks_of(Value object, uint64_t slot_size, bool is_live, TypeNames& names,
                     Offers& offers);

// After the walk. `count` is how many empty pages Ruby says that it has.
void claim_empty_pages(size_t count, Ledger& ledger);

}  // namespace pagescope::gc::ruby
