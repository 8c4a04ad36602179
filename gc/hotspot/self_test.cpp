#include "hotspot/self_test.h"

#include <memory>

#include "hotspot/heap.h"

namespace pagescope::gc::hotspot {
namespace {

void expect(bool holds, const char* otherwise) {
  if (!holds) refuse_layout(std::string("in the self-test, ") + otherwise);
}

// It is a String[] whose last element is not null.
void examine(const Jvm& jvm, const Reference& specimen) {
  Heap heap(jvm.layout);
  const Object array = heap.object_at(specimen.object);
  expect(array.size == specimen.size, "an array has the wrong size");
  expect(heap.classes.name_of(array.type.klass) == "java.lang.String[]",
         "an array has another class");
  const Object string = heap.object_at(
      heap.reference_at(heap.slots_of(array).end - jvm.layout.object.reference_size));
  const Offset value = heap.classes.offset_of(string.type.klass, "value");
  expect(string.type.references == std::vector{value}, "a String has other references");
  const Object bytes = heap.object_at(heap.reference_at(string.address + value));
  expect(heap.classes.name_of(bytes.type.klass) == "byte[]", "a String holds no bytes");
  const Object mirror = heap.object_at(heap.classes.mirror_of(string.type.klass));
  expect(mirror.type.kind == Class::Kind::mirror &&
             load<Address>(mirror.address + jvm.layout.mirror.klass) == string.type.klass,
         "a class and its mirror disagree");
}

}  // namespace

void self_test(const Jvm& jvm, JNIEnv* jni) {
  const LocalFrame frame(jni);
  jstring text = jni->NewStringUTF("pagescope");
  check_no_exception(jni);
  jobjectArray array = jni->NewObjectArray(3, jni->GetObjectClass(text), text);
  check_no_exception(jni);
  const auto release = [&](jobject global) { jni->DeleteGlobalRef(global); };
  const std::unique_ptr<_jobject, decltype(release)> specimen(jni->NewGlobalRef(array), release);
  bool was_found = false;
  follow_references(jvm, [&](const Reference& root) {
    if (root.kind != JVMTI_HEAP_REFERENCE_JNI_GLOBAL || !specimen ||
        root.object != object_of(specimen.get()))
      return 0;
    examine(jvm, root);
    was_found = true;
    return static_cast<jint>(JVMTI_VISIT_ABORT);
  });
  expect(was_found, "a reference is not among the roots");
}

}  // namespace pagescope::gc::hotspot
