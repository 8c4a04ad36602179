#include "hotspot/heap/heap.h"

namespace pagescope::gc::hotspot {

Heap::Heap(const Layout& jvm, SnapshotWriter* snapshot)
    : layout(jvm),
      classes(jvm, memory, snapshot),
      alignment_mask_(jvm.object.alignment - 1),
      region_shift_(jvm.heap.region_size ? __builtin_ctzll(jvm.heap.region_size) : 0) {
  layout.spaces.empty() ? list_regions() : list_spaces();
}

void Heap::list_spaces() {
  for (const auto& [pointer, kind] : layout.spaces) {
    const Address record = memory.read(pointer);
    const Range range{memory.read(record + layout.space.bottom),
                      memory.read(record + layout.space.end)};
    const Address top = memory.read(record + layout.space.top);
    if (range.start < layout.heap.start || top < range.start || range.end < top ||
        layout.heap.end < range.end)
      refuse_layout("a space lies outside the heap");
    if (range.size()) regions_.push_back({range, top, kind});
  }
  std::sort(regions_.begin(), regions_.end(),
            [](const Region& a, const Region& b) { return a.range.start < b.range.start; });
}

void Heap::find_slice(Address object) const {
  const auto next = std::upper_bound(slices_.begin(), slices_.end(), object);
  if (next == slices_.begin()) refuse_layout("an object lies outside the heap");
  recent_slice_ = {*std::prev(next), next == slices_.end() ? layout.heap.end : *next};
}

void Heap::list_regions() {
  tops_.resize(memory.read<uint64_t>(layout.heap.table_length));
  const Address table = memory.read(layout.heap.table);
  for (uint64_t index = 0; index < tops_.size(); ++index) {
    const Address region = memory.read(table + index * sizeof(Address));
    const Address start = layout.heap.start + (index << region_shift_);
    const Range range{start, start + layout.heap.region_size};
    // A region keeps its record when its memory is given back.
    if (!region || !memory.contains(range)) continue;
    const Address top = memory.read(region + layout.region.top);
    if (top < range.start || top > range.end) refuse_layout("a region's top lies outside it");
    const int tag = memory.read<int>(region + layout.region.tag);
    if (tag != layout.region.continues_humongous) {
      regions_.push_back({range, top, kind_of(tag)});
    } else if (!regions_.empty() && regions_.back().range.end == start) {
      regions_.back().range.end = range.end;
      regions_.back().top = top;
    }
  }
  for (const Region& region : regions_)
    tops_[(region.range.start - layout.heap.start) >> region_shift_] = region.top;
}

// JDK 17's archive regions count as old.
pagescope_page_kind Heap::kind_of(int tag) const {
  if (tag == layout.region.free) return PAGESCOPE_PAGE_FREE;
  if (tag == layout.region.eden) return PAGESCOPE_PAGE_EDEN;
  if (tag == layout.region.survivor) return PAGESCOPE_PAGE_SURVIVOR;
  return tag == layout.region.starts_humongous ? PAGESCOPE_PAGE_HUMONGOUS : PAGESCOPE_PAGE_OLD;
}

// Each snapshot checks a mirror's size against JVMTI's, and each region must end at its top.
uint64_t Heap::special_size(Address object, const Class& type) const {
  constexpr uint64_t kWord = 8;
  if (type.kind == Class::Kind::mirror) return load<uint32_t>(object + layout.mirror.words) * kWord;
  if (type.kind != Class::Kind::stack_chunk) return type.size;
  // The frames, then a bit for each place in them where a reference could be.
  const uint64_t frames = load<uint32_t>(object + type.stack_words) * kWord;
  return type.size + frames + (frames / layout.object.reference_size + 63) / 64 * kWord;
}

std::vector<Address> Heap::threads() const {
  const Address list = memory.read(layout.thread.list);
  const Address first = memory.read(list + layout.thread.threads);
  std::vector<Address> all(memory.read<uint32_t>(list + layout.thread.count));
  for (size_t i = 0; i < all.size(); ++i) all[i] = memory.read(first + i * sizeof(Address));
  return all;
}

}  // namespace pagescope::gc::hotspot
