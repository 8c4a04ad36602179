#include "hotspot/layout/self_test.h"

#include <memory>
#include <utility>

#include "hotspot/heap/heap.h"
#include "recorder/guard.h"

namespace pagescope::gc::hotspot {
namespace {

void expect(bool holds, const char* otherwise) {
  if (!holds) refuse_layout(std::string("in the self-test, ") + otherwise);
}

// `array` is a String[] whose last element is not null.
void examine(const Jvm& jvm, Heap& heap, const Object& array) {
  expect(heap.classes.name_of(array.type.klass) == "java.lang.String[]",
         "an array has another class");
  const Object string = heap.object_at(
      heap.reference_at(heap.slots_of(array).end - jvm.layout.object.reference_size));
  const Offset value = heap.classes.offset_of(string.type.klass, "value");
  std::vector<Offset> references;
  string.type.each_reference(jvm.layout.object.reference_size,
                             [&](Offset field) { references.push_back(field); });
  expect(references == std::vector{value}, "a String has other references");
  const Object bytes = heap.object_at(heap.reference_at(string.address + value));
  expect(heap.classes.name_of(bytes.type.klass) == "byte[]", "a String holds no bytes");
  const Object mirror = heap.object_at(heap.classes.mirror_of(string.type.klass));
  expect(mirror.type.kind == Class::Kind::mirror &&
             load<Address>(mirror.address + jvm.layout.mirror.klass) == string.type.klass,
         "a class and its mirror disagree");
}

// Our thread has a local reference to `specimen`, and there is a global one.
void find_among_roots(const Internals& internals, const Heap& heap, Address specimen) {
  bool is_found = false;
  const Internals::Visit look = [&](Address object) { is_found |= object == specimen; };
  internals.each_jni_global(heap.memory, look);
  expect(std::exchange(is_found, false), "a global reference is not among the roots");
  for (const Address thread : heap.threads()) internals.each_of_thread(thread, look);
  expect(is_found, "a local reference is not among the roots");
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
  if (!specimen) throw CannotCollect("the JVM is out of memory; try again");
  jlong size = 0;
  check(jvm.jvmti->GetObjectSize(array, &size), "measure an object");

  bool was_examined = false;
  follow_references(jvm, array, [&](const Reference& to_class) {
    Heap heap(jvm.layout, nullptr);
    const Object object = heap.object_at(object_of(specimen.get()));
    expect(object.size == static_cast<uint64_t>(size), "an array has the wrong size");
    expect(heap.classes.mirror_of(object.type.klass) == to_class.object,
           "JVMTI gives an array another class");
    examine(jvm, heap, object);
    if (jvm.internals) find_among_roots(*jvm.internals, heap, object.address);
    was_examined = true;
    return JVMTI_VISIT_ABORT;
  });
  expect(was_examined, "JVMTI reports no class for an array");
}

}  // namespace pagescope::gc::hotspot
