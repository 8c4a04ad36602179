#include "hotspot/layout/jvm.h"

#include "hotspot/layout/readable_memory.h"
#include "recorder/guard.h"

namespace pagescope::gc::hotspot {
namespace {

struct Traversal {
  const std::function<jint(const Reference&)>& visit;
  Relay relay;
};

jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info,
                          jlong /*class_tag*/, jlong /*referrer_class_tag*/, jlong size, jlong* tag,
                          jlong* referrer_tag, jint /*length*/, void* data) {
  auto& traversal = *static_cast<Traversal*>(data);
  jint flags = JVMTI_VISIT_ABORT;
  traversal.relay.run([&] {
    // HotSpot keeps the object and its size just before its tag. The self-test confirms it.
    if (tag[-1] != size) refuse_layout("JVMTI does not show where an object is");
    jlong thread_id = 0;
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL) thread_id = info->stack_local.thread_id;
    if (kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) thread_id = info->jni_local.thread_id;
    flags = traversal.visit({kind, static_cast<Address>(tag[-2]), static_cast<uint64_t>(size), tag,
                             referrer_tag, thread_id});
  });
  return flags;
}

}  // namespace

void check(jvmtiError error, const char* action) {
  if (error != JVMTI_ERROR_NONE)
    throw Error(std::string("the JVM would not ") + action + " (JVMTI error " +
                std::to_string(error) + ")");
}

LocalFrame::LocalFrame(JNIEnv* jni) : jni_(jni) {
  constexpr jint kUsualReferences = 16;
  if (jni->PushLocalFrame(kUsualReferences) != JNI_OK) check_no_exception(jni);
}

void check_no_exception(JNIEnv* jni) {
  if (!jni->ExceptionCheck()) return;
  jni->ExceptionClear();
  throw CannotCollect("the JVM is out of memory; try again");
}

std::vector<jthread> all_threads(const Jvm& jvm, JNIEnv* jni) {
  jint count = 0;
  Answer<jthread> threads(jvm.jvmti);
  check(jvm.jvmti->GetAllThreads(&count, &threads.value), "list its threads");
  jni->EnsureLocalCapacity(3 * count + 1);  // or -Xcheck:jni would print a warning
  check_no_exception(jni);
  return {threads.value, threads.value + count};
}

void follow_references(const Jvm& jvm, jobject start,
                       const std::function<jint(const Reference&)>& visit) {
  Traversal traversal{visit, {}};
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = on_reference;
  check(jvm.jvmti->FollowReferences(0, nullptr, start, &callbacks, &traversal), "walk its heap");
  traversal.relay.rethrow();
}

}  // namespace pagescope::gc::hotspot
