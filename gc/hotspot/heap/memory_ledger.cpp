#include "hotspot/heap/memory_ledger.h"

#include <set>

#include "hotspot/shared/traits.h"

namespace pagescope::gc::hotspot {
namespace {

namespace part = format::part;

// The JVM does not describe where metaspace is. But it reserves it in aligned blocks of at least
// this size, so a block that holds any class's metadata is all metaspace.
constexpr uint64_t kMetaspaceBlock = 4U << 20;

void claim_metaspace(Heap& heap, Ledger& ledger) {
  const auto& layout = heap.layout.klass;
  const Range archive{layout.shared_start, layout.shared_end};
  std::set<Address> blocks;
  const auto add = [&](Address metadata) {
    if (metadata && !archive.contains(metadata)) blocks.insert(metadata & -kMetaspaceBlock);
  };
  heap.classes.each_loader([&](const Loader& loader) {
    heap.classes.each_class(loader, [&](Address klass) {
      add(klass);
      const Address constants = heap.classes.constants_of(klass);
      if (!constants) return;
      add(constants);
      add(heap.memory.read(constants + heap.layout.constants.cache));
      add(heap.memory.read(klass + layout.methods));
    });
  });
  for (const Address block : blocks)
    ledger.claim(part::kMetaspace, {block, block + kMetaspaceBlock});
  ledger.claim_image(archive);
  ledger.estimate(part::kMetaspace, 0);  // an estimate: a block with only JIT profiles is missed
}

void claim_stacks(const Heap& heap, Ledger& ledger) {
  for (const Address thread : heap.threads()) {
    const Address base = heap.memory.read(thread + heap.layout.thread.stack_base);
    ledger.claim(part::kStacks,
                 {base - heap.memory.read(thread + heap.layout.thread.stack_size), base});
  }
}

void describe_heap(const Layout& layout, Ledger& ledger) {
  ledger.expect_pages_in({layout.heap.start, layout.heap.end});
  if (layout.can_walk()) ledger.claim(kCardTable, layout.card_table);
  for (const Range bitmap : layout.mark_bitmaps) ledger.claim(kMarkBitmaps, bitmap);
  if (layout.heap.region_size) ledger.note(format::fact::kRegionSize, layout.heap.region_size);
  ledger.note(format::fact::kHeapLimit, layout.heap.limit);
}

}  // namespace

void claim_runtime_memory(Heap& heap, Ledger& ledger) {
  describe_heap(heap.layout, ledger);
  claim_metaspace(heap, ledger);
  claim_stacks(heap, ledger);
}

void settle_unused_tops(const Heap& heap, Ledger& ledger) {
  for (const Region& region : heap.regions())
    if (region.kind != PAGESCOPE_PAGE_FREE && region.kind != PAGESCOPE_PAGE_HUMONGOUS)
      ledger.count_as_free({region.top, region.range.end});
}

void sketch_runtime_memory(const Layout& layout, Ledger& ledger) {
  describe_heap(layout, ledger);
  if (layout.heap_file.empty())
    ledger.claim(part::kHeap, {layout.heap.start, layout.heap.end});
  else
    ledger.claim_heap_views(layout.heap_file);
}

void record_flags(const Layout& layout, SnapshotWriter& snapshot) {
  snapshot.add_option({kCollectorOption, layout.collector_name()});
  for (const Layout::Flag& flag : layout.flags) {
    const uint64_t value = flag.size == 1   ? load<uint8_t>(flag.address)
                           : flag.size == 4 ? load<uint32_t>(flag.address)
                                            : load(flag.address);
    if (value != flag.usual) snapshot.add_option({flag.name, std::to_string(value)});
  }
}

}  // namespace pagescope::gc::hotspot
