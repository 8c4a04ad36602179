#include "hotspot/adapter.h"

#include "hotspot/attribution/holders.h"
#include "hotspot/attribution/native_calls.h"
#include "hotspot/attribution/sites.h"
#include "hotspot/heap/census.h"
#include "hotspot/heap/memory_ledger.h"
#include "hotspot/heap/region_walk.h"
#include "hotspot/heap/safepoint.h"
#include "hotspot/shared/traits.h"
#include "hotspot/time/time_stacks.h"
#include "recorder/session/serving_thread.h"
#include "recorder/session/session.h"

namespace pagescope::gc::hotspot {
namespace {

class WalkedHeap final : public gc::Heap {
 public:
  WalkedHeap(const HeapOutput& output, const Jvm& jvm, StoppedWorld& world, const Threads& threads)
      : gc::Heap(output), jvm_(jvm), world_(world), threads_(threads) {}

  format::HeapTraits traits() const override {
    if (!jvm_.layout.spaces.empty()) return traits_of_spaces(jvm_.layout.heap.limit);
    return g1_traits(jvm_.layout.heap.region_size, jvm_.layout.heap.limit, jvm_.name.version);
  }
  void claim_memory(Ledger& ledger) override {
    claim_runtime_memory(world_.heap, ledger);
    record_flags(jvm_.layout, out.snapshot);
  }
  void walk() override {
    std::optional<NativeOffers> offers;
    if (out.snapshot.offers()) {
      offers.emplace(world_.heap, *world_.liveness, *out.snapshot.offers());
      offer_compiler_arenas(jvm_.layout, out.snapshot);
    }
    walk_regions(world_.heap, *world_.liveness, out.pages, offers ? &*offers : nullptr);
    settle_unused_tops(world_.heap, *out.snapshot.ledger());
  }
  std::unique_ptr<SampleLocator> sample_locator() override {
    return std::make_unique<JavaSamples>(world_);
  }
  bool trace(HolderSink& sink) override {
    world_.liveness.reset();  // the budget has room for one bitmap
    trace_holders(world_, threads_, sink);
    return true;
  }

 private:
  const Jvm& jvm_;
  StoppedWorld& world_;
  const Threads& threads_;
};

}  // namespace

HotSpotAdapter::HotSpotAdapter(const Jvm& checked, JNIEnv* jni) : jvm(checked) {
  const LocalFrame frame(jni);
  jint count = 0;
  Answer<jthreadGroup> groups(jvm.jvmti);
  check(jvm.jvmti->GetTopThreadGroups(&count, &groups.value), "list its thread groups");
  system_group_ = jni->NewGlobalRef(groups.value[0]);
}

// Our own thread joins the JVM only once there is work, and as a daemon in the system's group,
// where a program that counts its own threads does not see it. Any other is attached already.
JNIEnv* HotSpotAdapter::attach_this_thread() const {
  void* jni = nullptr;
  JavaVMAttachArgs arguments{JNI_VERSION_1_8, const_cast<char*>("pagescope"), system_group_};
  if (jvm.vm->AttachCurrentThreadAsDaemon(&jni, &arguments) != JNI_OK)
    throw CannotCollect("the JVM has no memory for the profiler's thread; try again");
  return static_cast<JNIEnv*>(jni);
}

void HotSpotAdapter::pause(const std::shared_ptr<Recording>& recording) {
  JNIEnv* jni = attach_this_thread();
  if (const auto session = Session::current();
      session && recording->request.trigger != Trigger::exit)
    sample_into(jvm, jni, session->sites());  // sites may have begun since, as memory ran low
  if (!jvm.layout.can_walk()) {
    recording->add_heap<Census>(jvm, jni, may_collect.load());
    recording->on_stop();
    recording->on_marked(true);
    return recording->on_traceable();
  }
  const Threads threads = recording->request.holders ? list_threads(jvm, jni) : Threads{};
  const auto on_stop = [&](StoppedWorld& world) {
    recording->add_heap<WalkedHeap>(jvm, world, threads);
    recording->on_stop();
  };
  const auto on_marked = [&] {
    recording->on_marked(true);
    recording->on_traceable();
  };
  with_stopped_world(jvm, jni, recording->snapshot, {on_stop, on_marked});
}

ResolveFrames HotSpotAdapter::frame_resolver() {
  return [this](const FrameNames& /*names*/, const std::vector<uint64_t>& locations) {
    return frames_of_native_calls(jvm, attach_this_thread(), locations);
  };
}

StackReader& HotSpotAdapter::stack_reader(TimeMode /*mode*/) { return time_stacks(*this); }

void HotSpotAdapter::request_safepoint() { wake_serving_thread(); }

void HotSpotAdapter::sketch_memory(Ledger& ledger) { sketch_runtime_memory(jvm.layout, ledger); }

}  // namespace pagescope::gc::hotspot
