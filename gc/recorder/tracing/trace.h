// What all the threads of one trace share.
#pragma once

#include "recorder/tracing/deferred_paths.h"
#include "recorder/tracing/exactness.h"
#include "recorder/tracing/sharing.h"

namespace pagescope::gc {

struct Trace {
  Trace(AddressSet& marks, HolderSink& sink, unsigned granule_bits)
      : reached(marks), table(sink), sharing(granule_bits) {}

  AddressSet& reached;
  HolderTable table;
  Sharing sharing;
  Exactness exactness{table};

  // The table's mutex guards these too.
  DeferredPaths deferred_paths;
  // The parents of the latest slices, by hash. Two threads may each find a parent to be new before
  // either marks it, and it must count only once.
  std::array<uint64_t, 251> recent_parents{};
};

}  // namespace pagescope::gc
