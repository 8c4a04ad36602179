// Allocation sites, from the JVM's own sampling of allocations.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "hotspot/heap.h"
#include "hotspot/jvm.h"
#include "hotspot/liveness.h"
#include "recorder/site_chunks.h"

namespace pagescope::gc::hotspot {

// Samples into `table` from now on, or with null stops. False if another agent is sampling.
bool sample_into(const Jvm& jvm, JNIEnv* jni, const std::shared_ptr<SiteTable>& table);

// The SampledObjectAlloc event.
void note_allocation(const Jvm& jvm, JNIEnv* jni, jobject object, jclass type, jlong size);

// At the safepoint. Leaves `sites` empty if nothing is being sampled.
void find_survivors(Heap& heap, Liveness& liveness, Snapshot& snapshot,
                    std::optional<SiteChunks>& sites);

}  // namespace pagescope::gc::hotspot
