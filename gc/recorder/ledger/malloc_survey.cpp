#include "recorder/ledger/malloc_survey.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc {
namespace {

const uint64_t kPage = getpagesize();

// Every arena but the first is made of heaps that are aligned to this, and start with a heap_info.
constexpr uint64_t kHeapAlignment = 64U << 20;
struct HeapInfo {
  uint64_t arena, previous, size, accessible_size;
};

struct ChunkHeader {
  uint64_t previous_size, size_and_flags;
};
constexpr uint64_t kIsMapped = 2;

bool malloc_is_glibcs() {
  Dl_info in_use{};
  Dl_info glibc{};
  return dladdr(dlsym(RTLD_DEFAULT, "malloc"), &in_use) &&
         dladdr(reinterpret_cast<void*>(gnu_get_libc_version), &glibc) &&
         in_use.dli_fbase == glibc.dli_fbase;
}

// Reading a page that is not resident would bring it in.
template <class Header>
std::optional<Header> peek(Residency& residency, const OwnAddressSpace& memory, uint64_t address) {
  if (!residency.resident_in({address, address + 1})) return std::nullopt;
  return memory.read<Header>(address);
}

void find_heaps(Residency& residency, const OwnAddressSpace& memory, Range range,
                MallocSurvey& survey) {
  for (uint64_t start = (range.start + kHeapAlignment - 1) & ~(kHeapAlignment - 1);
       start < range.end; start += kHeapAlignment) {
    const auto heap = peek<HeapInfo>(residency, memory, start);
    if (!heap || heap->arena < kHeapAlignment || heap->arena % kHeapAlignment > 128 ||
        heap->arena % kHeapAlignment == 0 || heap->size % kPage || heap->size == 0 ||
        heap->size > heap->accessible_size || heap->accessible_size > kHeapAlignment)
      continue;
    survey.arenas.push_back({start, start + heap->accessible_size});
    survey.arena_count += heap->previous == 0;
  }
}

// The kernel joins neighbouring mappings, so one may hold several chunks among other things. A
// chunk's first page is always resident; we look after each chunk and after each gap.
void find_mapped_chunks(Residency& residency, const OwnAddressSpace& memory, Range range,
                        MallocSurvey& survey) {
  bool may_start_here = true;
  for (uint64_t address = range.start; address < range.end;) {
    const auto chunk =
        may_start_here ? peek<ChunkHeader>(residency, memory, address) : std::nullopt;
    const uint64_t size = chunk ? chunk->size_and_flags - kIsMapped : 0;
    if (size && size % kPage == 0 && chunk->previous_size == 0 && size <= range.end - address) {
      survey.mapped_chunks.push_back({address, address + size});
      address += size;
    } else {
      may_start_here = !residency.resident_in({address, address + 1});
      address += kPage;
    }
  }
}

// malloc_info lists each bin of free chunks. A trim returns only the whole pages inside a chunk.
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

std::optional<MallocSurvey> survey_malloc(Residency& residency) {
  if (!malloc_is_glibcs()) return std::nullopt;
  MallocSurvey survey;
  survey.arena_count = 1;
  survey.used_in_arenas = mallinfo2().uordblks;
  survey.untrimmable = untrimmable_bytes();
  const OwnAddressSpace memory;
  for (const Mapping& mapping : residency.mappings()) {
    if (mapping.kind == Mapping::Kind::main_heap) survey.arenas.push_back(mapping.range);
    if (mapping.kind != Mapping::Kind::anonymous || !mapping.unclaimed) continue;
    const size_t arenas = survey.arenas.size();
    find_heaps(residency, memory, mapping.range, survey);
    const uint64_t end =
        arenas == survey.arenas.size() ? mapping.range.end : survey.arenas[arenas].start;
    find_mapped_chunks(residency, memory, {mapping.range.start, end}, survey);
  }
  return survey;
}

std::optional<uint64_t> malloc_bytes_in_use() {
  if (!malloc_is_glibcs()) return std::nullopt;
  const struct mallinfo2 info = mallinfo2();
  return info.uordblks + info.hblkhd;
}

}  // namespace pagescope::gc
