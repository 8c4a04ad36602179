// Allocation sites, from the JVM's own sampling of allocations.
#pragma once

#include <memory>
#include <mutex>

#include "hotspot/heap.h"
#include "hotspot/jvm.h"
#include "hotspot/liveness.h"
#include "recorder/site_table.h"

namespace pagescope::gc::hotspot {

// Starts sampling into `table`, or with null stops. False if another agent is sampling.
bool sample_into(const Jvm& jvm, JNIEnv* jni, const std::shared_ptr<SiteTable>& table);

// The SampledObjectAlloc event.
void note_allocation(const Jvm& jvm, JNIEnv* jni, jobject object, jclass type, jlong size);

// The samples' part in one snapshot. Make it before the world stops. One exists at a time.
class SampledSurvivors {
 public:
  SampledSurvivors();
  // At the safepoint.
  void find(Heap& heap, Liveness& liveness, Snapshot& snapshot);
  void write(Snapshot& snapshot) const;

 private:
  const std::unique_lock<std::mutex> no_pruning_;
  const std::shared_ptr<SiteTable> table_;
  Survivors survivors_;
};

}  // namespace pagescope::gc::hotspot
