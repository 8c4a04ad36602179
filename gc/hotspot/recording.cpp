#include "hotspot/recording.h"

#include "hotspot/holders.h"
#include "hotspot/memory_ledger.h"
#include "hotspot/region_walk.h"
#include "hotspot/sites.h"

namespace pagescope::gc::hotspot {

void take_snapshot(const Jvm& jvm, JNIEnv* jni, const SnapshotRequest& request) {
  SampledSurvivors samples;
  const ThreadNames names = request.holders ? thread_names(jvm, jni) : ThreadNames{};
  Snapshot snapshot(request.capture, request.trigger);
  with_stopped_world(
      jvm,
      [&](Heap& heap) {
        Ledger& ledger = snapshot.open_ledger();
        claim_runtime_memory(heap, ledger);
        ledger.freeze();
      },
      [&](StoppedWorld& world) {
        walk_regions(world.heap, world.liveness, snapshot);
        settle_unused_tops(world.heap, *snapshot.ledger());
        samples.find(world.heap, world.liveness, snapshot);
        if (request.holders) write_holders(world, names, snapshot);
      });
  samples.write(snapshot);
  snapshot.commit(true);
}

}  // namespace pagescope::gc::hotspot
