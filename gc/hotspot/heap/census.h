// ZGC and Shenandoah move objects while the program runs, so we do not read their heaps. The JVM's
// own count of the live objects of each class stands in for the pages.
#pragma once

#include <map>
#include <string>

#include "hotspot/layout/jvm.h"
#include "recorder/adapter.h"

namespace pagescope::gc::hotspot {

// It calls the JVM, so it is for a thread that the JVM knows, outside any safepoint.
class Census final : public gc::Heap {
 public:
  // The samples of dead objects go only with a collection, which must not be asked of a dying JVM.
  Census(const HeapOutput& output, const Jvm& jvm, JNIEnv* jni, bool may_collect)
      : Heap(output), jvm_(jvm), jni_(jni), may_collect_(may_collect) {}

  format::HeapTraits traits() const override;
  void claim_memory(Ledger& ledger) override;
  void walk() override;
  std::unique_ptr<SampleLocator> sample_locator() override;

 private:
  struct Count {
    uint64_t objects = 0, bytes = 0;
    Address page = 0;
    pagescope_name name = 0;
  };
  class Samples;

  std::string run_command(const char* command) const;
  void write_page(const Count& count);

  const Jvm& jvm_;
  JNIEnv* const jni_;
  const bool may_collect_;
  std::map<std::string, Count> classes_;
};

}  // namespace pagescope::gc::hotspot
