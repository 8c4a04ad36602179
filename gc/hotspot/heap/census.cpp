#include "hotspot/heap/census.h"

#include <dlfcn.h>

#include <sstream>

#include "base/proc.h"
#include "hotspot/attribution/frames.h"
#include "hotspot/attribution/sites.h"
#include "hotspot/heap/memory_ledger.h"
#include "hotspot/layout/type_names.h"
#include "hotspot/shared/traits.h"
#include "recorder/guard.h"

namespace pagescope::gc::hotspot {
namespace {

// Above any address, so that the ledger finds no memory at these pages.
constexpr Address kFirstPage = uint64_t{1} << 47;

// The histogram has dots for slashes, and a slash before the address of a hidden class.
std::string name_in_histogram(std::string name) {
  const size_t address = name.find("/0x");
  std::replace(name.begin(), name.end(), '.', '/');
  if (address != std::string::npos) name[address] = '+';
  return java_name(name);
}

}  // namespace

class Census::Samples final : public SampleLocator {
 public:
  explicit Samples(Census& census) : census_(census) {}

  void locate(SampleLog& samples, const Found& found) override {
    JNIEnv* jni = census_.jni_;
    for_each_sampled(samples, [&](Sample& sample, jweak weak) {
      const LocalFrame frame(jni);
      jobject object = jni->NewLocalRef(weak);
      jlong size = 0;
      if (!object || census_.jvm_.jvmti->GetObjectSize(object, &size) != JVMTI_ERROR_NONE) return;
      const auto count =
          census_.classes_.find(class_name(census_.jvm_, jni->GetObjectClass(object)));
      if (count != census_.classes_.end())
        found(sample, {count->second.page, count->second.page, static_cast<uint64_t>(size), true,
                       true, count->second.name});
    });
  }

 private:
  Census& census_;
};

format::HeapTraits Census::traits() const { return census_traits(); }

// Calls ExecuteDiagnosticCommand by its position in the table of functions that HotSpot's jmm.h
// declares. That position is one later in JDK 21 than in 17.
std::string Census::run_command(const char* command) const {
  constexpr jint kVersion3 = 0x20030000, kVersion4 = 0x20040000;
  const bool is_old = jvm_.layout.version < 21;
  const auto table_for =
      reinterpret_cast<void** (*)(jint)>(dlsym(RTLD_DEFAULT, "JVM_GetManagement"));
  void** table = table_for ? table_for(is_old ? kVersion3 : kVersion4) : nullptr;
  if (!table) throw Error("this JVM has no diagnostic commands; start it with -XX:+UseG1GC");
  const auto execute = reinterpret_cast<jstring (*)(JNIEnv*, jstring)>(table[is_old ? 38 : 39]);

  const LocalFrame frame(jni_);
  jstring words = jni_->NewStringUTF(command);
  check_no_exception(jni_);
  jstring reply = execute(jni_, words);
  check_no_exception(jni_);
  std::string text(jni_->GetStringUTFLength(reply) + 1, '\0');
  jni_->GetStringUTFRegion(reply, 0, jni_->GetStringLength(reply), text.data());
  text.pop_back();
  return text;
}

void Census::claim_memory(Ledger& ledger) {
  sketch_runtime_memory(jvm_.layout, ledger);
  ledger.claim_image({jvm_.layout.klass.shared_start, jvm_.layout.klass.shared_end});
  record_flags(jvm_.layout, out.snapshot);
}

// Only totals are known, so the objects of a class get sizes that differ by at most one word.
void Census::write_page(const Count& count) {
  constexpr uint64_t kWord = 8;
  const uint64_t size = count.bytes / count.objects / kWord * kWord;
  const uint64_t larger = (count.bytes - size * count.objects) / kWord;
  pagescope_begin_page(&out.pages, {count.page, count.bytes, PAGESCOPE_PAGE_OLD, 0, 0});
  for (uint64_t i = 0; i < count.objects; ++i)
    pagescope_write_live(&out.pages, count.name, size + (i < larger ? kWord : 0), 0);
  pagescope_end_page(&out.pages);
}

void Census::walk() {
  out.snapshot.close_offers();  // or the blocks that Java's objects own would look leaked
  out.snapshot.omit(
      std::string("under ") + jvm_.layout.collector_name() +
      " there are no holders, no types of garbage and no owners of malloc's blocks, "
      "and an array has its class's average size; G1, Serial and Parallel give all those");
  if (out.sites && may_collect_) check(jvm_.jvmti->ForceGarbageCollection(), "collect");

  // These collectors find objects by tracing, so all that they count are alive.
  std::istringstream lines(run_command("GC.class_histogram -all"));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string rank, name;
    Count row;
    if (!(words >> rank >> row.objects >> row.bytes >> name) || !row.objects) continue;
    Count& count = classes_[name_in_histogram(name)];
    count.objects += row.objects;
    count.bytes += row.bytes;
  }
  if (classes_.empty())
    throw Error("the JVM gave no count of its objects; start it with -XX:+UseG1GC");
  Address next = kFirstPage;
  for (auto& [name, count] : classes_) {
    count.page = std::exchange(next, next + count.bytes);
    count.name = out.snapshot.intern(name);
    write_page(count);
  }
  Ledger& ledger = *out.snapshot.ledger();
  ledger.split_heap(next - kFirstPage);
  if (const auto bytes = number_after(run_command("VM.metaspace basic scale=1"), "Both:"))
    ledger.estimate(format::part::kMetaspace, *bytes);
}

std::unique_ptr<SampleLocator> Census::sample_locator() { return std::make_unique<Samples>(*this); }

}  // namespace pagescope::gc::hotspot
