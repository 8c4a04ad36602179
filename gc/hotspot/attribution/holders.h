// Who holds each live object: a static field, a thread, or native code.
#pragma once

#include <map>
#include <string>

#include "hotspot/heap/safepoint.h"
#include "recorder/output/snapshot_writer.h"
#include "recorder/tracing/holder_table.h"

namespace pagescope::gc::hotspot {

using ThreadNames = std::map<jlong, std::string>;

// Of the platform threads, by id. Ask before the world stops.
ThreadNames thread_names(const Jvm& jvm, JNIEnv* jni);

void trace_holders(StoppedWorld& world, const ThreadNames& names, HolderSink& sink);

}  // namespace pagescope::gc::hotspot
