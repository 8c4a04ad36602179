// Java stacks. A frame is named when it is first seen, since its class may be unloaded later.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "hotspot/jvm.h"
#include "recorder/site_table.h"

namespace pagescope::gc::hotspot {

// Safe from any thread.
class Frames {
 public:
  // Locations for a SiteTable, innermost first.
  std::vector<uint64_t> current_stack(const Jvm& jvm, JNIEnv* jni);
  std::vector<SiteTable::Frames> resolve(const std::vector<uint64_t>& locations);

 private:
  uint64_t location_of(const Jvm& jvm, JNIEnv* jni, const jvmtiFrameInfo& frame);

  std::mutex mutex_;
  std::map<std::pair<jmethodID, jlocation>, uint64_t> locations_;
  std::vector<format::Frame> frames_{{"(unknown)", "", 0, false}};
};

std::string class_name(const Jvm& jvm, jclass type);

}  // namespace pagescope::gc::hotspot
