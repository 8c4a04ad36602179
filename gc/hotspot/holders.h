// Who holds each live object: a static field, a thread, or native code.
#pragma once

#include <map>
#include <string>

#include "hotspot/safepoint.h"
#include "recorder/snapshot.h"

namespace pagescope::gc::hotspot {

using ThreadNames = std::map<jlong, std::string>;

// Of the platform threads, by id. Ask before the world stops.
ThreadNames thread_names(const Jvm& jvm, JNIEnv* jni);

void write_holders(StoppedWorld& world, const ThreadNames& names, Snapshot& snapshot);

}  // namespace pagescope::gc::hotspot
