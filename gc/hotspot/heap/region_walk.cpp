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
    for (const Region& region : heap_.regions()) {
      if (heap_.layout.spaces.empty()) {
        write_page(region);
        continue;
      }
      for (Address start = region.range.start, end = 0; start < region.range.end; start = end) {
        end = end_of_slice(start, region);
        heap_.add_slice(start);
        write_page({{start, end}, std::min(end, region.top), region.kind});
      }
    }
  }

 private:
  // A page is buffered whole, so a space is cut at the first object after each of these.
  static constexpr uint64_t kSliceBytes = 1U << 20;

  Address end_of_slice(Address start, const Region& space) {
    Address next = start;
    for (auto gap = gap_; next < std::min(space.top, start + kSliceBytes);) {
      if (gap != gaps_.end() && gap->start == next) {
        next = std::max(next, gap++->end);
        continue;
      }
      const Address limit = gap == gaps_.end() ? space.top : std::min(space.top, gap->start);
      const uint64_t size = next < limit ? heap_.size_at(next, heap_.class_at(next), limit) : 0;
      if (!size && (next >= limit || liveness_.is_live(next)))
        refuse_layout("an object has no size");
      next = size ? next + size : liveness_.next_live({next, limit});
    }
    return next < space.top ? next : space.range.end;
  }

  void write_page(const Region& region) {
    const auto [start, end] = region.range;
    pagescope_begin_page(&serializer_, {start, end - start, region.kind, 0, 0});
    flags_ = region.kind >= PAGESCOPE_PAGE_OLD ? PAGESCOPE_OLD : 0;
    Address next = start;
    for (; gap_ != gaps_.end() && gap_->start < end; ++gap_) {
      if (gap_->start < next || gap_->end < gap_->start || gap_->end > region.top)
        refuse_layout("an allocation buffer lies outside its region");
      write_objects({next, gap_->start});
      if (gap_->size()) pagescope_write_empty(&serializer_, 1, gap_->size());
      next = gap_->end;
    }
    if (region.kind == PAGESCOPE_PAGE_HUMONGOUS)
      write_humongous({start, region.top});
    else if (region.kind != PAGESCOPE_PAGE_FREE)
      write_objects({next, region.top});
    pagescope_end_page(&serializer_);
  }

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
  const std::vector<Range> gaps_ = unused_buffers(heap_);
  std::vector<Range>::const_iterator gap_ = gaps_.begin();
  uint32_t flags_ = 0;
};

}  // namespace

void walk_regions(Heap& heap, Liveness& liveness, Serializer& pages, NativeOffers* offers) {
  RegionWalk(heap, liveness, pages, offers).walk();
}

}  // namespace pagescope::gc::hotspot
