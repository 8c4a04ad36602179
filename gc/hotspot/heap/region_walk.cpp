#include "hotspot/heap/region_walk.h"

#include <algorithm>
#include <deque>

#include "recorder/host/crew.h"
#include "recorder/memory/prefetch.h"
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

// Where an object ends is known only once it is read, so the processor cannot run ahead by itself.
// This fetches as many bytes as the object has, further on.
void prefetch_ahead(Address object, uint64_t size) {
  constexpr uint64_t kAhead = 2048, kLine = 64;
  const Address line = object + kAhead;
  prefetch(line);
  for (uint64_t done = kLine; done < std::min(size, kAhead); done += kLine) prefetch(line + done);
}

// One thread's part of the walk.
class RegionWalk {
 public:
  RegionWalk(Heap heap, const Liveness& liveness, const std::vector<Range>& gaps,
             const Serializer& pages, NativeOffers* offers)
      : heap_(std::move(heap)),
        liveness_(liveness),
        gaps_(gaps),
        serializer_(pages.for_another_thread()),
        offers_(offers) {}

  void write_region(const Region& region) {
    find_gaps(region);
    write_page(region);
  }
  // Tells `heap` of the pages that it is cut into.
  void write_space(const Region& space, Heap& heap) {
    find_gaps(space);
    for (Address start = space.range.start, end = 0; start < space.range.end; start = end) {
      end = end_of_slice(start, space);
      heap.add_slice(start);
      write_page({{start, end}, std::min(end, space.top), space.kind});
    }
  }
  void flush() { serializer_->flush(); }

 private:
  // A page is buffered whole, so a space is cut at the first object after this many bytes.
  static constexpr uint64_t kSliceBytes = 1U << 20;

  void find_gaps(const Region& region) {
    gap_ = std::partition_point(gaps_.begin(), gaps_.end(),
                                [&](Range gap) { return gap.start < region.range.start; });
  }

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
    pagescope_begin_page(serializer_.get(), {start, end - start, region.kind, 0, 0});
    flags_ = region.kind >= PAGESCOPE_PAGE_OLD ? PAGESCOPE_OLD : 0;
    Address next = start;
    for (; gap_ != gaps_.end() && gap_->start < end; ++gap_) {
      if (gap_->start < next || gap_->end < gap_->start || gap_->end > region.top)
        refuse_layout("an allocation buffer lies outside its region");
      write_objects({next, gap_->start});
      if (gap_->size()) pagescope_write_empty(serializer_.get(), 1, gap_->size());
      next = gap_->end;
    }
    if (region.kind == PAGESCOPE_PAGE_HUMONGOUS)
      write_humongous({start, region.top});
    else if (region.kind != PAGESCOPE_PAGE_FREE)
      write_objects({next, region.top});
    pagescope_end_page(serializer_.get());
  }

  // Returns the object's size.
  uint64_t write_live(Address object, uint32_t flags) {
    const auto [type, size] = heap_.class_and_size_at(object);
    prefetch_ahead(object, size);
    pagescope_write_live(serializer_.get(), type.name, size, flags);
    if (offers_) offers_->add_live(object, type, size);
    return size;
  }

  // Writes one dead object. If its class has been unloaded, its size is lost, and so is where any
  // dead one after it starts: then all of `dead` is one object of unknown type.
  uint64_t write_garbage(Range dead) {
    const Class& type = heap_.class_at(dead.start);
    const uint64_t size = heap_.size_at(dead.start, type, dead.end);
    prefetch_ahead(dead.start, size);
    pagescope_write_garbage(serializer_.get(), size ? type.name : 0,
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

  Heap heap_;
  const Liveness& liveness_;
  const std::vector<Range>& gaps_;
  const std::unique_ptr<Serializer> serializer_;
  NativeOffers* const offers_;
  std::vector<Range>::const_iterator gap_;
  uint32_t flags_ = 0;
};

// Each walker buffers a whole region, which for small objects takes up to twice the region's size.
size_t walkers_for(uint64_t region_bytes) {
  return std::min<size_t>(Crew::usual_size(), 1 + budget::for_detail() / (4 * region_bytes));
}

}  // namespace

void walk_regions(Heap& heap, Liveness& liveness, Serializer& pages, NativeOffers* offers) {
  const std::vector<Range> gaps = unused_buffers(heap);
  const std::vector<Region>& regions = heap.regions();
  const bool has_spaces = !heap.layout.spaces.empty();
  Crew crew(Crew::Faults::cannot_happen,
            has_spaces ? 1 : walkers_for(heap.layout.heap.region_size));
  std::deque<RegionWalk> walks;
  while (walks.size() < crew.size()) walks.emplace_back(heap, liveness, gaps, pages, offers);
  crew.share_out(regions.size(), [&](size_t member, size_t index) {
    has_spaces ? walks[member].write_space(regions[index], heap)
               : walks[member].write_region(regions[index]);
  });
  for (RegionWalk& walk : walks) walk.flush();
}

}  // namespace pagescope::gc::hotspot
