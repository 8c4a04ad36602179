#include "hotspot/attribution/sites.h"

#include <array>
#include <chrono>
#include <cmath>
#include <deque>

#include "hotspot/attribution/frames.h"
#include "hotspot/attribution/native_calls.h"
#include "recorder/guard.h"
#include "recorder/sampling/sample_spacing.h"

namespace pagescope::gc::hotspot {
namespace {

// The JVM samples by bytes. This makes a rate of N about one in N for objects of the usual size.
constexpr uint64_t kUsualObjectBytes = 32;
constexpr size_t kLeastToPrune = 1024;

// A sample's address is a weak reference to its object.
struct Sampling {
  explicit Sampling(std::shared_ptr<SiteTable> into) : table(std::move(into)) {}

  const std::shared_ptr<SiteTable> table;
  Frames frames;
  SampleSpacing spacing;  // under `interval_mutex`
  size_t prune_at = kLeastToPrune;
};

// A call into the JVM waits for a safepoint to end, so a sampling thread makes none under `mutex`,
// which a snapshot takes inside one. Neither variable is destroyed: threads allocate while the
// process exits.
std::mutex& mutex = *new std::mutex;
std::shared_ptr<Sampling>& sampling = *new std::shared_ptr<Sampling>;
thread_local bool is_filling = false;  // until the first sample of our own arrays

// The JVM's mean distance between samples. A thread draws the distance to its next sample just
// before it reports one, so each sample is weighted by the interval at that thread's previous one.
std::mutex& interval_mutex = *new std::mutex;
std::atomic<jint> interval = 0;
thread_local struct {
  uint64_t table = 0;
  jint interval = 0;
} last_drawn;

jint interval_for(uint64_t rate) {
  return rate == 1 ? 0 : static_cast<jint>(std::min<uint64_t>(rate * kUsualObjectBytes, INT32_MAX));
}

std::shared_ptr<Sampling> current_sampling() {
  const std::lock_guard lock(mutex);
  return sampling;
}

void set_interval(const Jvm& jvm, jint bytes) {
  check(jvm.jvmti->SetHeapSamplingInterval(bytes), "sample allocations");
  interval = bytes;
}

// Returns the interval that led to this sample.
jint space_samples(const Jvm& jvm, Sampling& state) {
  SiteTable& table = *state.table;
  if (!SampleSpacing::applies_to(table.rate)) return interval_for(table.rate);
  const jint drawn = last_drawn.table == table.id ? last_drawn.interval : interval.load();
  last_drawn = {table.id, interval};
  if (const std::unique_lock lock(interval_mutex, std::try_to_lock);
      lock && sampled_table == &table) {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    const jint next =
        interval_for(table.rate * state.spacing.after_sample(now / std::chrono::microseconds(1)));
    table.mean_rate = state.spacing.mean_times(table.rate);
    if (next != interval) set_interval(jvm, next);
  }
  return drawn;
}

jweak weak_of(uint64_t address) { return reinterpret_cast<jweak>(address); }

void replace_sampling(JNIEnv* jni, std::shared_ptr<Sampling> other) {
  {
    const std::lock_guard lock(mutex);
    std::swap(sampling, other);
    switch_sampling(sampling ? sampling->table : nullptr);
  }
  if (!other) return;
  for (Sample& sample : other->table->samples)
    jni->DeleteWeakGlobalRef(weak_of(std::exchange(sample.address, 0)));
}

// Under `mutex`. A collection may be moving objects, but a reference that it has cleared stays so.
void prune(Sampling& state, std::deque<jweak>& dropped) {
  SampleLog& samples = state.table->samples;
  for (Sample& sample : samples)
    if (!object_of(weak_of(sample.address)))
      dropped.push_back(weak_of(std::exchange(sample.address, 0)));
  samples.tidy([&](uint64_t address) { dropped.push_back(weak_of(address)); });
  state.prune_at = kLeastToPrune + 2 * samples.size();
}

void keep_sample(JNIEnv* jni, Sampling& state, jweak weak, StackId stack, jlong size,
                 double count) {
  SampleLog& samples = state.table->samples;
  std::unique_lock lock(mutex);
  const bool is_current = sampling.get() == &state;
  const bool is_kept =
      is_current && samples.add(reinterpret_cast<uint64_t>(weak), stack, size, count, true);
  if (is_kept && samples.size() < state.prune_at && !samples.is_filling_up()) return;
  std::deque<jweak> dropped(is_kept ? 0 : 1, weak);
  if (is_current) prune(state, dropped);
  lock.unlock();
  for (jweak reference : dropped) jni->DeleteWeakGlobalRef(reference);
}

// A thread's allocation buffer is sampled only from its next refill on, so we use this one up.
void finish_own_buffer(JNIEnv* jni, const SiteTable& table) {
  constexpr jsize kPieceBytes = 1024;
  constexpr int kMostPieces = 16 * 1024;
  constexpr uint64_t kRateThatWouldNotice = 100;
  is_filling = true;
  for (int i = 0; table.rate <= kRateThatWouldNotice && is_filling && i < kMostPieces; ++i) {
    jni->DeleteLocalRef(jni->NewByteArray(kPieceBytes));
    jni->ExceptionClear();
  }
  is_filling = false;
}

}  // namespace

bool sample_into(const Jvm& jvm, JNIEnv* jni, const std::shared_ptr<SiteTable>& table) {
  jvmtiCapabilities sampler{};
  sampler.can_generate_sampled_object_alloc_events = 1;
  const std::shared_ptr<Sampling> before = current_sampling();
  if (before && before->table == table) return true;
  if (before) {
    jvm.jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
    jvm.jvmti->RelinquishCapabilities(&sampler);
    replace_sampling(jni, nullptr);
    follow_native_calls(jvm, jni, CallsFor::nothing);
  }
  if (!table) return true;
  if (jvm.jvmti->AddCapabilities(&sampler) != JVMTI_ERROR_NONE) return false;
  follow_native_calls(jvm, jni, CallsFor::sites);
  replace_sampling(jni, std::make_shared<Sampling>(table));
  {
    const std::lock_guard lock(interval_mutex);
    set_interval(jvm, interval_for(table->rate));
  }
  check(
      jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr),
      "sample allocations");
  finish_own_buffer(jni, *table);
  return true;
}

void note_allocation(const Jvm& jvm, JNIEnv* jni, jobject object, jclass type, jlong size) {
  const std::shared_ptr<Sampling> state = current_sampling();
  if (std::exchange(is_filling, false) || !state) return;
  SiteTable& table = *state->table;
  Locations locations;
  const size_t depth = state->frames.current_stack(jvm, jni, table.frames, locations);
  const StackId stack = table.stacks.add(locations.data(), depth);
  const auto bytes = static_cast<double>(size);
  const jint drawn = space_samples(jvm, *state);
  const double count = drawn ? -1 / std::expm1(-bytes / drawn) : 1;
  table.add_allocated(table.type_number(class_name(jvm, type)), stack, {count, count * bytes});

  if (const jweak weak = jni->NewWeakGlobalRef(object))
    keep_sample(jni, *state, weak, stack, size, count);
  else
    check_no_exception(jni);  // otherwise one that is pending is the program's own
}

void for_each_sampled(SampleLog& samples, const std::function<void(Sample&, jweak)>& visit) {
  const std::lock_guard lock(mutex);
  if (!sampling || &sampling->table->samples != &samples) return;
  for (Sample& sample : samples) visit(sample, weak_of(sample.address));
}

void JavaSamples::locate(SampleLog& samples, const Found& found) {
  for_each_sampled(samples, [&](Sample& sample, jweak weak) {
    const Address address = object_of(weak);
    if (!address || !world_.liveness->is_live(address)) return;
    const Object object = world_.heap.object_at(address);
    found(sample, {world_.heap.page_of(address), object.type.klass, object.size, true, true,
                   object.type.name, 0, 0, address});
  });
}

}  // namespace pagescope::gc::hotspot
