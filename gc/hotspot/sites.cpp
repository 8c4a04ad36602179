#include "hotspot/sites.h"

#include <array>
#include <cmath>

#include "hotspot/frames.h"
#include "hotspot/region_walk.h"
#include "recorder/failure.h"

namespace pagescope::gc::hotspot {
namespace {

// The JVM samples by bytes. This makes a rate of N about one in N for objects of the usual size.
constexpr uint64_t kUsualObjectBytes = 32;
constexpr size_t kLeastToPrune = 1024;

struct Sample {
  jweak object;
  StackId stack;
  double count;  // of the allocations that it stands for
};

struct Sampling {
  // A call into the JVM waits for a safepoint to end, so none is made under `mutex`, which a
  // snapshot takes inside one. It takes `pruning` beforehand.
  std::mutex mutex, pruning;
  std::shared_ptr<SiteTable> table;
  std::vector<Sample> samples;
  size_t prune_at = kLeastToPrune;
  Frames frames;
};
Sampling& sampling = *new Sampling;  // never destroyed: threads allocate while the process exits

thread_local bool is_filling = false;  // until the first sample of our own arrays

jint interval_for(uint64_t rate) {
  return rate == 1 ? 0 : static_cast<jint>(std::min<uint64_t>(rate * kUsualObjectBytes, INT32_MAX));
}

std::shared_ptr<SiteTable> sampled_table() {
  const std::lock_guard lock(sampling.mutex);
  return sampling.table;
}

std::vector<Sample> take_samples() {
  const std::lock_guard lock(sampling.mutex);
  return std::exchange(sampling.samples, {});
}

void replace_table(JNIEnv* jni, std::shared_ptr<SiteTable> table) {
  const std::lock_guard pruning(sampling.pruning);
  std::unique_lock lock(sampling.mutex);
  sampling.table = std::move(table);
  const std::vector<Sample> stale = std::exchange(sampling.samples, {});
  lock.unlock();
  for (const Sample& sample : stale) jni->DeleteWeakGlobalRef(sample.object);
}

void prune(JNIEnv* jni) {
  const std::unique_lock pruning(sampling.pruning, std::try_to_lock);
  if (!pruning) return;
  std::vector<Sample> samples = take_samples();
  const auto is_collected = [&](const Sample& sample) {
    if (!jni->IsSameObject(sample.object, nullptr)) return false;
    jni->DeleteWeakGlobalRef(sample.object);
    return true;
  };
  samples.erase(std::remove_if(samples.begin(), samples.end(), is_collected), samples.end());
  const std::lock_guard lock(sampling.mutex);
  sampling.prune_at = kLeastToPrune + 2 * samples.size();
  samples.insert(samples.end(), sampling.samples.begin(), sampling.samples.end());
  sampling.samples = std::move(samples);
}

// A thread's allocation buffer is sampled only from its next refill on, so we use this one up.
void finish_own_buffer(JNIEnv* jni, const SiteTable& table) {
  constexpr jsize kPieceBytes = 1024;
  constexpr int kMostPieces = 16 * 1024;
  constexpr uint64_t kRateThatWouldNotice = 100;
  is_filling = true;
  for (int i = 0; table.rate() <= kRateThatWouldNotice && is_filling && i < kMostPieces; ++i) {
    jni->DeleteLocalRef(jni->NewByteArray(kPieceBytes));
    jni->ExceptionClear();
  }
  is_filling = false;
}

}  // namespace

bool sample_into(const Jvm& jvm, JNIEnv* jni, const std::shared_ptr<SiteTable>& table) {
  jvmtiCapabilities sampler{};
  sampler.can_generate_sampled_object_alloc_events = 1;
  if (sampled_table()) {
    jvm.jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
    jvm.jvmti->RelinquishCapabilities(&sampler);
    replace_table(jni, nullptr);
  }
  if (!table) return true;
  if (jvm.jvmti->AddCapabilities(&sampler) != JVMTI_ERROR_NONE) return false;
  replace_table(jni, table);
  check(jvm.jvmti->SetHeapSamplingInterval(interval_for(table->rate())), "sample allocations");
  check(
      jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr),
      "sample allocations");
  finish_own_buffer(jni, *table);
  return true;
}

void note_allocation(const Jvm& jvm, JNIEnv* jni, jobject object, jclass type, jlong size) {
  const std::shared_ptr<SiteTable> table = sampled_table();
  if (std::exchange(is_filling, false) || !table) return;
  const std::vector<uint64_t> locations = sampling.frames.current_stack(jvm, jni);
  const StackId stack = table->stack(locations.data(), locations.size());
  const auto bytes = static_cast<double>(size);
  const jint interval = interval_for(table->rate());
  const double count = interval ? -1 / std::expm1(-bytes / interval) : 1;
  table->add_allocated(class_name(jvm, type), stack, {count, count * bytes});

  const jweak weak = jni->NewWeakGlobalRef(object);
  if (!weak) check_no_exception(jni);  // otherwise one that is pending is the program's own
  std::unique_lock lock(sampling.mutex);
  if (weak && sampling.table == table) sampling.samples.push_back({weak, stack, count});
  if (sampling.samples.size() < sampling.prune_at) return;
  lock.unlock();
  prune(jni);
}

SampledSurvivors::SampledSurvivors() : no_pruning_(sampling.pruning), table_(sampled_table()) {}

void SampledSurvivors::find(Heap& heap, Liveness& liveness, Snapshot& snapshot) {
  const std::lock_guard lock(sampling.mutex);
  for (const Sample& sample : sampling.samples) {
    const Address address = object_of(sample.object);
    if (!address || !liveness.is_live(address)) continue;
    const Object object = heap.object_at(address);
    survivors_[{heap.page_of(address), name_in(snapshot, heap, object.type), sample.stack}] +=
        {sample.count, sample.count * static_cast<double>(object.size)};
  }
}

void SampledSurvivors::write(Snapshot& snapshot) const {
  if (!table_) return;
  table_->write(snapshot, survivors_, [](const std::vector<uint64_t>& locations) {
    return sampling.frames.resolve(locations);
  });
}

}  // namespace pagescope::gc::hotspot
