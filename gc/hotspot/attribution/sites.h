// Allocation sites, from the JVM's own sampling of allocations.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "hotspot/heap/heap.h"
#include "hotspot/heap/liveness.h"
#include "hotspot/heap/safepoint.h"
#include "hotspot/layout/jvm.h"
#include "recorder/sampling/site_chunks.h"

namespace pagescope::gc::hotspot {

// Samples into `table` from now on, or with null stops. False if another agent is sampling.
bool sample_into(const Jvm& jvm, JNIEnv* jni, const std::shared_ptr<SiteTable>& table);

// The SampledObjectAlloc event.
void note_allocation(const Jvm& jvm, JNIEnv* jni, jobject object, jclass type, jlong size);

// `visit` must not allocate on the Java heap.
void for_each_sampled(SampleLog& samples, const std::function<void(Sample&, jweak)>& visit);

// At the safepoint, once what is alive has been marked.
class JavaSamples final : public SampleLocator {
 public:
  explicit JavaSamples(StoppedWorld& world) : world_(world) {}
  void locate(SampleLog& samples, const Found& found) override;

 private:
  StoppedWorld& world_;
};

}  // namespace pagescope::gc::hotspot
