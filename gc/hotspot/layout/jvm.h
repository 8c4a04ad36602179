// The JVM that we are loaded into, as JVMTI and its own tables show it.
#pragma once

#include <jvmti.h>

#include <functional>
#include <string>
#include <vector>

#include "hotspot/layout/internals.h"
#include "hotspot/layout/layout.h"
#include "recorder/output/capture_writer.h"

namespace pagescope::gc::hotspot {

struct Jvm {
  JavaVM* const vm;
  jvmtiEnv* const jvmti;
  const Layout layout;
  const RuntimeName name;
  const std::optional<Internals> internals;  // none if libjvm was stripped
};

// Throws an Error that says what the JVM would not do.
void check(jvmtiError error, const char* action);

// Memory that JVMTI allocates for an answer.
template <class T>
class Answer {
 public:
  explicit Answer(jvmtiEnv* jvmti) : jvmti_(jvmti) {}
  Answer(const Answer&) = delete;
  ~Answer() { jvmti_->Deallocate(reinterpret_cast<unsigned char*>(value)); }

  T* value = nullptr;

 private:
  jvmtiEnv* const jvmti_;
};

// Frees the local references that are made during its life.
class LocalFrame {
 public:
  explicit LocalFrame(JNIEnv* jni);
  LocalFrame(const LocalFrame&) = delete;
  ~LocalFrame() { jni_->PopLocalFrame(nullptr); }

 private:
  JNIEnv* const jni_;
};

// Turns a pending Java exception, which can only be a lack of memory, into CannotCollect.
void check_no_exception(JNIEnv* jni);

// The platform threads, as local references. It leaves room for two more references per thread.
std::vector<jthread> all_threads(const Jvm& jvm, JNIEnv* jni);

// At a safepoint: what a global or weak reference points to. It is a tagged pointer to a slot,
// which the self-test confirms.
inline Address object_of(jobject global) {
  return load<Address>(reinterpret_cast<Address>(global) & ~Address{7});
}

struct Reference {
  jvmtiHeapReferenceKind kind;
  Address object;
  uint64_t size;
  jlong* tag;
  const jlong* referrer_tag;  // null for a root
  jlong thread_id;            // of a root on a stack
};

// Stops the world. `visit` runs on the VM's thread, must not call the JVM, and returns JVMTI's
// visit flags. If it throws, the world restarts and this throws. Without `start` it begins at the
// roots, for which the JVM takes about 5 KiB for every frame of every thread.
void follow_references(const Jvm& jvm, jobject start,
                       const std::function<jint(const Reference&)>& visit);

}  // namespace pagescope::gc::hotspot
