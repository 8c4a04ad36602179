// The parts of RSS that only the JVM's own structs can point out.
#pragma once

#include "hotspot/heap/heap.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc::hotspot {

// Before the ledger is frozen.
void claim_runtime_memory(Heap& heap, Ledger& ledger);
// Once the regions have been weighed: what lies above a region's top is free, not garbage.
void settle_unused_tops(const Heap& heap, Ledger& ledger);
// While the program runs.
void sketch_runtime_memory(const Layout& layout, Ledger& ledger);

// The collector, and those of its settings that advice may be about.
void record_flags(const Layout& layout, SnapshotWriter& snapshot);

}  // namespace pagescope::gc::hotspot
