#include "hotspot/recording.h"

#include "hotspot/holders.h"
#include "hotspot/memory_ledger.h"
#include "hotspot/region_walk.h"
#include "hotspot/sites.h"

namespace pagescope::gc::hotspot {

void take_snapshot(const Jvm& jvm, JNIEnv* jni, const SnapshotRequest& request) {
  const ThreadNames names = request.holders ? thread_names(jvm, jni) : ThreadNames{};
  Snapshot snapshot(request.capture, request.trigger);
  std::optional<SiteChunks> sites;
  const auto on_stop = [&](Heap& heap) {
    Ledger& ledger = snapshot.open_ledger();
    claim_runtime_memory(heap, ledger);
    ledger.freeze();
  };
  const auto on_traced = [&](StoppedWorld& world) {
    walk_regions(world.heap, *world.liveness, snapshot);
    settle_unused_tops(world.heap, *snapshot.ledger());
    find_survivors(world.heap, *world.liveness, snapshot, sites);
    world.liveness.reset();  // the budget has room for one bitmap
    if (request.holders) write_holders(world, names, snapshot);
  };
  with_stopped_world(jvm, jni, snapshot, {on_stop, on_traced});
  if (sites) sites->finish();
  snapshot.commit(true);
}

}  // namespace pagescope::gc::hotspot
