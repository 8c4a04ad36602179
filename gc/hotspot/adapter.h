// HotSpot's answers to the recorder.
#pragma once

#include "hotspot/layout/jvm.h"
#include "recorder/adapter.h"

namespace pagescope::gc::hotspot {

class HotSpotAdapter final : public Adapter {
 public:
  HotSpotAdapter(const Jvm& checked, JNIEnv* jni);

  RuntimeName name() const override { return jvm.name; }
  // The JVM limits its heap, its classes and its direct buffers.
  bool has_own_limits() const override { return true; }
  // The world stops once, and nothing is collected. ZGC and Shenandoah differ: see heap/census.h.
  void pause(const std::shared_ptr<Recording>& recording) override;
  void request_safepoint() override;
  void sketch_memory(Ledger& ledger) override;
  ResolveFrames frame_resolver() override;
  StackReader& stack_reader(TimeMode mode) override;

  JNIEnv* attach_this_thread() const;

  const Jvm& jvm;
  std::atomic<bool> may_collect = true;  // until the collector's own threads have been stopped

 private:
  jobject system_group_;
};

}  // namespace pagescope::gc::hotspot
