// A made-up runtime, which no shared code knows of. Its Cells never move, and fill pages of slots.
// Each points to a Blob, in a heap of regions that is kept packed.
#pragma once

#include <sys/mman.h>

#include <random>
#include <vector>

#include "recorder/recording.h"
#include "recorder/sampling/sampling.h"
#include "recorder/tracing/tracer.h"

namespace pagescope::gc::two_heaps {

constexpr uint64_t kCellPageBytes = 16U << 10, kCellBytes = 64,
                   kCellsPerPage = kCellPageBytes / kCellBytes;
constexpr uint64_t kRegionBytes = 1U << 20, kBlobBytes = 1024;

class ResidentMemory {
 public:
  explicit ResidentMemory(size_t bytes)
      : size(bytes),
        memory_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0)) {}
  ResidentMemory(const ResidentMemory&) = delete;
  ~ResidentMemory() { munmap(memory_, size); }

  uint64_t start() const { return reinterpret_cast<uint64_t>(memory_); }
  bool has(uint64_t address) const { return address - start() < size; }
  uint64_t page_of(uint64_t address, uint64_t page_bytes) const {
    return address - (address - start()) % page_bytes;
  }

  const size_t size;

 private:
  void* memory_;
};

// The first Cell of each page survives, held by the root `survivors`.
struct World {
  explicit World(uint64_t cell_pages) : count(cell_pages) {}

  uint64_t cell(uint64_t index) const { return cells.start() + index * kCellPageBytes; }
  uint64_t blob(uint64_t index) const { return blobs.start() + index * kBlobBytes; }

  const uint64_t count;
  const ResidentMemory cells{count * kCellPageBytes}, blobs{count * kBlobBytes};
  bool has_random_garbage = false;  // which does not compress
};

class Graph {
 public:
  struct Shape {
    pagescope_name name;
    bool is_container = false;
  };

  Graph(const World& world, SnapshotWriter& snapshot) : world_(world), snapshot_(snapshot) {}

  static unsigned granule_bits() { return 6; }
  uint64_t type_of(uint64_t object) const { return is_leaf(object) ? 1 : 2; }
  Shape shape_of(uint64_t object) { return {snapshot_.intern(is_leaf(object) ? "Blob" : "Cell")}; }
  static bool needs_leader(const Shape& /*shape*/) { return false; }
  bool folds(uint64_t /*object*/) const { return false; }
  bool is_leaf(uint64_t object) const { return world_.blobs.has(object); }
  bool can_be_deferred(uint64_t object) const { return !is_leaf(object); }

  void visit(uint64_t object, uint32_t /*piece*/, Place<Shape>& place,
             Visitor<Graph>& visitor) const {
    if (is_leaf(object))
      return visitor.count(place, world_.blobs.page_of(object, kRegionBytes), kBlobBytes);
    visitor.count(place, object, 0);
    visitor.reach(world_.blob((object - world_.cells.start()) / kCellPageBytes),
                  visitor.step(place, 0, [] { return ".blob"; }));
  }

 private:
  const World& world_;
  SnapshotWriter& snapshot_;
};

// Finds the samples of one heap.
struct Locator final : SampleLocator {
  Locator(const ResidentMemory& in, uint64_t page, uint64_t size, const char* type,
          SnapshotWriter& snapshot)
      : memory(in), page_bytes(page), object_bytes(size), text(type), name(snapshot.intern(type)) {}

  void locate(SampleLog& samples, const Found& found) override {
    for (Sample& sample : samples)
      if (memory.has(sample.address))
        found(sample,
              {memory.page_of(sample.address, page_bytes), name, object_bytes, true, true, name});
  }
  std::string type_name(const Sample& /*sample*/, const Placement& /*place*/) override {
    return text;
  }

  const ResidentMemory& memory;
  const uint64_t page_bytes, object_bytes;
  const char* text;
  const pagescope_name name;
};

class CellHeap final : public Heap {
 public:
  CellHeap(const HeapOutput& output, const World& world) : Heap(output), world_(world) {}

  format::HeapTraits traits() const override { return {"cells", false, kCellPageBytes, "block"}; }

  void walk() override {
    const pagescope_name cell = out.snapshot.intern("Cell");
    std::mt19937 random(1);
    for (uint64_t index = 0; index < world_.count; ++index) {
      pagescope_begin_page(
          &out.pages, {world_.cell(index), kCellPageBytes, PAGESCOPE_PAGE_POOL, kCellBytes, 0});
      pagescope_write_live(&out.pages, cell, 0, 0);
      for (uint64_t slot = 1; world_.has_random_garbage && slot < kCellsPerPage; ++slot)
        random() % 2 ? pagescope_write_garbage(&out.pages, cell, 0)
                     : pagescope_write_empty(&out.pages, 1, 0);
      pagescope_end_page(&out.pages);
    }
  }

  std::unique_ptr<SampleLocator> sample_locator() override {
    return std::make_unique<Locator>(world_.cells, kCellPageBytes, kCellBytes, "Cell",
                                     out.snapshot);
  }

  // The roots are here, and the trace goes on into the other heap.
  bool trace(HolderSink& sink) override {
    Graph graph(world_, out.snapshot);
    AddressSet reached;
    Tracer<Graph> tracer(graph, reached, sink);
    const auto reach_all = [&](Visitor<Graph>& visitor, PathId path) {
      for (uint64_t index = 0; index < world_.count; ++index)
        visitor.reach(world_.cell(index), path);
    };
    tracer.run([&] { tracer.trace_with({"survivors", "[]"}, reach_all); });
    return true;
  }

 private:
  const World& world_;
};

class BlobHeap final : public Heap {
 public:
  BlobHeap(const HeapOutput& output, const World& world) : Heap(output), blobs_(world.blobs) {}

  format::HeapTraits traits() const override { return {"blobs", true, kRegionBytes, "region"}; }

  void walk() override {
    const pagescope_name blob = out.snapshot.intern("Blob");
    for (uint64_t offset = 0; offset < blobs_.size; offset += kRegionBytes) {
      pagescope_begin_page(&out.pages,
                           {blobs_.start() + offset, kRegionBytes, PAGESCOPE_PAGE_OLD, 0, 0});
      for (uint64_t used = 0; used < kRegionBytes; used += kBlobBytes)
        pagescope_write_live(&out.pages, blob, kBlobBytes, 0);
      pagescope_end_page(&out.pages);
    }
  }

  std::unique_ptr<SampleLocator> sample_locator() override {
    return std::make_unique<Locator>(blobs_, kRegionBytes, kBlobBytes, "Blob", out.snapshot);
  }

 private:
  const ResidentMemory& blobs_;
};

struct TwoHeaps final : Adapter {
  explicit TwoHeaps(uint64_t cell_pages) : world(cell_pages) {}

  RuntimeName name() const override { return {"twoheaps", "1.0"}; }

  void pause(const std::shared_ptr<Recording>& recording) override {
    recording->add_heap<CellHeap>(world);
    recording->add_heap<BlobHeap>(world);
    recording->on_stop();
    recording->on_marked(/*exact=*/true);
    recording->on_traceable();
  }

  // As an allocation hook would have: Cells come from line 3, and Blobs from line 7.
  void sample_everything(SiteTable& table) const {
    const auto stack_at = [&](uint32_t line) {
      const uint64_t frame = table.frames.pack("load", "app.two", line, true);
      return table.stacks.add(&frame, 1);
    };
    for (uint64_t index = 0; index < world.count; ++index) {
      table.samples.add(world.cell(index), stack_at(3), kCellBytes, 1);
      table.samples.add(world.blob(index), stack_at(7), kBlobBytes, 1);
    }
  }

  World world;
};

}  // namespace pagescope::gc::two_heaps
