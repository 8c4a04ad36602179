#include "hotspot/heap/region_walk.h"

#include <algorithm>

#include "recorder/output/serializer.h"

namespace pagescope::gc::hotspot {
namespace {

// The unused ends of the threads' allocation buffers, in address order. They hold no objects.
std::vector<Range> unused_buffers(const Heap& heap) {
  const auto& layout = heap.layout.thread;
  std::vector<Range> gaps;
  for (const Address thread : heap.threads())
    if (const Address top = heap.memory.read(thread + layout.buffer_top))
      gaps.push_back({top, heap.memory.read(thread + layout.buffer_end) + layout.buffer_reserve});
  std::sort(gaps.begin(), gaps.end(), [](Range a, Range b) { return a.start < b.start; });
  return gaps;
}

class RegionWalk {
 public:
  RegionWalk(Heap& heap, Liveness& liveness, Serializer& pages, NativeOffers* offers)
      : heap_(heap), liveness_(liveness), serializer_(pages), offers_(offers) {}

  void walk() {
    const std::vector<Range> gaps = unused_buffers(heap_);
    auto gap = gaps.begin();
    for (const Region& region : heap_.regions()) {
      const auto [start, end] = region.range;
      pagescope_begin_page(&serializer_, {start, end - start, region.kind, 0, 0});
      flags_ = region.kind >= PAGESCOPE_PAGE_OLD ? PAGESCOPE_OLD : 0;
      Address next = start;
      for (; gap != gaps.end() && gap->start < end; ++gap) {
        if (gap->start < next || gap->end < gap->start || gap->end > region.top)
          refuse_layout("an allocation buffer lies outside its region");
        write_objects({next, gap->start});
        if (gap->end > gap->start) pagescope_write_empty(&serializer_, 1, gap->end - gap->start);
        next = gap->end;
      }
      if (region.kind == PAGESCOPE_PAGE_HUMONGOUS)
        write_humongous({start, region.top});
      else if (region.kind != PAGESCOPE_PAGE_FREE)
        write_objects({next, region.top});
      pagescope_end_page(&serializer_);
    }
  }

 private:
  // Returns the object's size.
  uint64_t write_live(Address object, uint32_t flags) {
    const auto [type, size] = heap_.class_and_size_at(object);
    pagescope_write_live(&serializer_, type.name, size, flags);
    if (offers_) offers_->add_live(object, type, size);
    return size;
  }

  // Writes one dead object. If its class has been unloaded, its size is lost, and so is where any
  // dead one after it starts: then all of `dead` is one object of unknown type.
  uint64_t write_garbage(Range dead) {
    const Class& type = heap_.class_at(dead.start);
    const uint64_t size = heap_.size_at(dead.start, type, dead.end);
    pagescope_write_garbage(&serializer_, size ? type.name : 0,
                            size ? size : dead.end - dead.start);
    return size ? size : dead.end - dead.start;
  }

  void write_objects(Range range) {
    for (Address next = range.start; next < range.end;) {
      if (liveness_.is_live(next)) {
        next += write_live(next, flags_);
        continue;
      }
      const Address live = liveness_.next_live({next, range.end});
      while (next < live) next += write_garbage({next, live});
    }
  }

  // The filler that follows the object is left as empty.
  void write_humongous(Range range) {
    if (liveness_.is_live(range.start))
      write_live(range.start, PAGESCOPE_OLD | PAGESCOPE_IMMOVABLE);
    else
      write_garbage(range);
  }

  Heap& heap_;
  Liveness& liveness_;
  Serializer& serializer_;
  NativeOffers* const offers_;
  uint32_t flags_ = 0;
};

}  // namespace

void walk_regions(Heap& heap, Liveness& liveness, Serializer& pages, NativeOffers* offers) {
  RegionWalk(heap, liveness, pages, offers).walk();
}

}  // namespace pagescope::gc::hotspot
