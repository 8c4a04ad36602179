// Java stacks. A frame is named when it is first seen, since its class may be unloaded later.
#pragma once

#include <mutex>
#include <vector>

#include "hotspot/layout/jvm.h"
#include "recorder/sampling/site_table.h"

namespace pagescope::gc::hotspot {

// Safe from any thread.
class Frames {
 public:
  // Fills `locations` with frames from `names`, and returns how many.
  size_t current_stack(const Jvm& jvm, JNIEnv* jni, FrameNames& names, Locations& locations);

 private:
  uint64_t location_of(const Jvm& jvm, JNIEnv* jni, FrameNames& names, const jvmtiFrameInfo& frame);

  std::mutex mutex_;
  AddressMap<uint64_t> known_;  // a cache, by method and bytecode
};

// Throws if its class has been unloaded.
format::Frame describe_frame(const Jvm& jvm, JNIEnv* jni, const jvmtiFrameInfo& frame);
std::string class_name(const Jvm& jvm, jclass type);

}  // namespace pagescope::gc::hotspot
