// The part of GlibcAllocator that needs no lock: where its memory is, and its own totals.
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/glibc_chunks.h"
#include "malloc/glibc/glibc_allocator.h"
#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc {
namespace {

using namespace glibc;

// Reading a page that is not resident would bring it in.
template <class Header>
std::optional<Header> peek(Residency& residency, const OwnAddressSpace& memory, uint64_t address) {
  if (!residency.resident_in({address, address + 1})) return std::nullopt;
  return memory.read<Header>(address);
}

void find_heaps(Residency& residency, const OwnAddressSpace& memory, Range range,
                MallocSurvey& survey) {
  for (uint64_t start = aligned_up(range.start, kHeapAlignment); start < range.end;
       start += kHeapAlignment) {
    const auto heap = peek<HeapInfo>(residency, memory, start);
    if (!heap || !is_heap_info(*heap)) continue;
    survey.arenas.push_back({start, start + heap->accessible_size});
    *survey.arena_count += heap->previous == 0;
  }
}

// The kernel joins neighbouring mappings, so one may hold several chunks among other things. A
// chunk's first page is always resident. Unless `is_thorough`, we look only after each chunk and
// after each gap. Returns their bytes.
uint64_t find_mapped_chunks(Residency& residency, const OwnAddressSpace& memory,
                            const std::vector<Range>& places, bool is_thorough,
                            std::vector<Range>& chunks) {
  uint64_t total = 0;
  chunks.clear();
  for (const Range range : places) {
    bool may_start_here = true;
    for (uint64_t address = range.start; address < range.end;) {
      const auto chunk =
          may_start_here ? peek<ChunkHeader>(residency, memory, address) : std::nullopt;
      const uint64_t size = chunk ? mapped_length(*chunk) : 0;
      if (size && size <= range.end - address) {
        chunks.push_back({address, address + size});
        total += size;
        address += size;
      } else {
        may_start_here = is_thorough || !residency.resident_in({address, address + 1});
        address += kPage;
      }
    }
  }
  return total;
}

// malloc_info lists each bin of free chunks, with total="BYTES" count="CHUNKS" in that order. A
// trim returns only the whole pages inside a chunk.
uint64_t untrimmable_bytes() {
  char* text = nullptr;
  size_t length = 0;
  FILE* stream = open_memstream(&text, &length);
  if (!stream) return 0;
  malloc_info(0, stream);
  fclose(stream);
  uint64_t bytes = 0;
  for (const char* bin = text; bin && (bin = strstr(bin, " total=\"")); ++bin) {
    char* rest = nullptr;
    const uint64_t total = strtoull(bin + strlen(" total=\""), &rest, 10);
    const uint64_t count = strtoull(rest + strlen("\" count=\""), nullptr, 10);
    bytes += std::min(total, count * kPage);
  }
  free(text);
  return bytes;
}

}  // namespace

std::optional<MallocSurvey> GlibcAllocator::survey(Residency& residency) {
  const struct mallinfo2 totals = mallinfo2();
  MallocSurvey survey;
  survey.arena_count = 1;
  survey.used_in_arenas = totals.uordblks;
  survey.untrimmable = untrimmable_bytes();
  const OwnAddressSpace memory;
  std::vector<Range> places;
  for (const Mapping& mapping : residency.mappings()) {
    if (mapping.kind == Mapping::Kind::main_heap) survey.arenas.push_back(mapping.range);
    if (mapping.kind != Mapping::Kind::anonymous || !mapping.unclaimed) continue;
    const size_t arenas = survey.arenas.size();
    find_heaps(residency, memory, mapping.range, survey);
    const uint64_t end =
        arenas == survey.arenas.size() ? mapping.range.end : survey.arenas[arenas].start;
    // A chunk that its owner has protected or advised in part is listed as several mappings.
    if (!places.empty() && places.back().end == mapping.range.start)
      places.back().end = end;
    else
      places.push_back({mapping.range.start, end});
  }
  // To look at every page is slow, so it is only for when much is missing from glibc's own total.
  const uint64_t found = find_mapped_chunks(residency, memory, places, false, survey.mapped_chunks);
  if (found + residency.rss() / 200 < totals.hblkhd)
    find_mapped_chunks(residency, memory, places, true, survey.mapped_chunks);
  return survey;
}

std::optional<uint64_t> GlibcAllocator::bytes_in_use() {
  const struct mallinfo2 info = mallinfo2();
  return info.uordblks + info.hblkhd;
}

}  // namespace pagescope::gc
