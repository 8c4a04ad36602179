// The names of the platform threads, and where they are.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "hotspot/layout/jvm.h"
#include "recorder/tracing/root.h"

namespace pagescope::gc::hotspot {

struct Thread {
  std::string name;
  // Shared by threads with similar names at the same line. Null if no other name is similar.
  std::shared_ptr<Group> whereabouts = nullptr;
};
using Threads = std::map<jlong, Thread>;  // by id

// Ask before the world stops.
Threads list_threads(const Jvm& jvm, JNIEnv* jni);

}  // namespace pagescope::gc::hotspot
