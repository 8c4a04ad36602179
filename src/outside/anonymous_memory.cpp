#include "outside/anonymous_memory.h"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "base/glibc_chunks.h"
#include "format/ledger.h"
#include "outside/arena_walk.h"

namespace pagescope::outside {
namespace {

using namespace gc::glibc;
using Clock = std::chrono::steady_clock;
namespace part = format::part;

constexpr auto kTimeForEach = std::chrono::milliseconds(350);
constexpr uint64_t kLargestStack = 64U << 20;
constexpr uint64_t kPagesAtOnce = 512;
constexpr uint64_t kHurriedStride = 1U << 20;
constexpr unsigned kPagesPerProof = 32;

}  // namespace

// Goes through one mapping, and looks at the first two words of its resident pages.
class AnonymousMemory::Scan {
 public:
  Scan(AnonymousMemory& all, const ProcMapping& mapping)
      : all_(all), mapping_(mapping), pages_(all.pagemap_, mapping) {}

  Uses run(bool follows_guard) {
    if (mapping_.name == "[heap]") return add_arena(mapping_.start, mapping_.end, false), uses_;
    uint64_t stack_end = follows_guard ? std::min(mapping_.end, mapping_.start + kLargestStack) : 0;
    for (uint64_t at = mapping_.start; at < mapping_.end;) {
      const uint64_t size = pages_.has(at) ? claim_at(at) : 0;
      if (size && at < stack_end) stack_end = at;
      at += size ? size : kPage;
    }
    if (stack_end) add(part::kStacks, mapping_.start, end_of_stack(stack_end));
    return uses_;
  }

 private:
  // Returns the size of what starts there, or 0.
  uint64_t claim_at(uint64_t address) {
    const auto [first, second] = start_of(address);
    if (address % kHeapAlignment == 0) {
      const auto heap = all_.memory_.read<HeapInfo>(address);
      if (heap && is_heap_info(*heap)) {
        all_.arenas += heap->previous == 0;
        add_arena(address, address + heap->size, true);
        add(part::kMallocFree, address + heap->size, address + heap->accessible_size);
        return heap->accessible_size;
      }
    }
    if (const uint64_t size = mapped_length({first, second});
        size && size <= mapping_.end - address)
      return add(part::kMallocUsed, address, address + size);
    return claim_page_of_collector(address, first);
  }

  // In a run of the collector's pages, each starts with a pointer. To save time, only some of those
  // pointers are followed and checked.
  uint64_t claim_page_of_collector(uint64_t address, uint64_t record) {
    if (all_.page_sizes_.empty() || address % all_.page_sizes_.front() || !record || record % 8)
      return 0;
    const bool goes_on = address == end_of_pages_ && ++unproven_ % kPagesPerProof;
    if (!goes_on && !all_.is_page_of_collector(address, record)) return 0;
    if (!goes_on) page_size_ = size_of_page_at(address);
    end_of_pages_ = address + page_size_;
    return add(part::kHeap, address, end_of_pages_);
  }

  // The smallest size at which the next page starts, or else the largest that it is aligned for.
  uint64_t size_of_page_at(uint64_t address) const {
    uint64_t size = 0;
    for (const uint64_t candidate : all_.page_sizes_) {
      if (address % candidate || candidate > mapping_.end - address) break;
      const uint64_t next = address + (size = candidate);
      if (pages_.has(next) &&
          all_.is_page_of_collector(next, all_.memory_.read<uint64_t>(next).value_or(0)))
        break;
    }
    return size ? size : kPage;
  }

  // glibc keeps a thread's record, which points to itself, in the last page of its stack. With no
  // such page, the stack is a task's or a fiber's, and ends with its mapping.
  uint64_t end_of_stack(uint64_t limit) const {
    constexpr uint64_t kStep = 64U << 10;
    std::array<uint64_t, kPage / 8> words{};
    for (uint64_t end = mapping_.start + kStep; end < limit; end += kStep) {
      if (!pages_.has(end - kPage) || !all_.memory_.read(end - kPage, words.data(), kPage))
        continue;
      for (size_t i = 0; i + 2 < words.size(); ++i)
        if (words[i] == end - kPage + i * 8 && words[i + 2] == words[i]) return end;
    }
    return limit < mapping_.start + kLargestStack ? limit : mapping_.start;
  }

  // Once its time is used up, it looks only at some pages, and at those that follow a gap.
  Start start_of(uint64_t address) {
    if (addresses_.empty() || address > addresses_.back()) {
      const auto began = Clock::now();
      const bool is_hurried = all_.ran_out_of_time |= all_.time_to_scan_.count() < 0;
      const uint64_t stride = address == end_of_pages_ ? page_size_ : kPage;
      addresses_.assign(1, address);
      for (uint64_t at = address + stride; at < mapping_.end && addresses_.size() < batch_;
           at += stride)
        if (pages_.has(at) && (!is_hurried || at % kHurriedStride == 0 || !pages_.has(at - kPage)))
          addresses_.push_back(at);
      batch_ = std::min(2 * batch_, kPagesAtOnce);
      stride_ = stride;
      starts_.assign(addresses_.size(), {});
      all_.memory_.gather(addresses_, starts_.data(), sizeof(Start));
      all_.time_to_scan_ -= Clock::now() - began;
    }
    const auto found = std::lower_bound(addresses_.begin(), addresses_.end(), address);
    if (*found == address) return starts_[found - addresses_.begin()];
    if (stride_ == kPage && address != end_of_pages_) return {};
    addresses_.clear();  // the run of the collector's pages has ended, or another has begun
    batch_ = 1;
    return start_of(address);
  }

  uint64_t add(const char* key, uint64_t start, uint64_t end) {
    uses_[key] += pages_.bytes_in(start, end);
    if (end - start > kPagesAtOnce * kPage) batch_ = 1;  // the next may be as large
    return end - start;
  }

  void add_arena(uint64_t start, uint64_t end, bool has_info) {
    const auto began = Clock::now();
    const ArenaSplit split =
        walk_arena(all_.memory_, pages_, start, end, has_info, began + all_.time_to_walk_);
    all_.time_to_walk_ -= Clock::now() - began;
    uses_[part::kMallocUsed] += split.used;
    uses_[part::kMallocFree] += split.free;
    uses_[part::kMalloc] += split.not_walked;
  }

  AnonymousMemory& all_;
  const ProcMapping& mapping_;
  const ResidentPages pages_;
  Uses uses_;

  std::vector<uint64_t> addresses_;
  std::vector<Start> starts_;
  uint64_t batch_ = 1, stride_ = kPage;
  uint64_t end_of_pages_ = 0, page_size_ = 0;
  unsigned unproven_ = 0;
};

AnonymousMemory::AnonymousMemory(const ProcessMemory& memory, std::vector<uint64_t> page_sizes)
    : memory_(memory),
      page_sizes_(std::move(page_sizes)),
      pagemap_(open((proc(memory.pid) / "pagemap").c_str(), O_RDONLY | O_CLOEXEC)),
      time_to_walk_(kTimeForEach),
      time_to_scan_(kTimeForEach) {}

Uses AnonymousMemory::uses_of(const ProcMapping& mapping, bool follows_guard) {
  return Scan(*this, mapping).run(follows_guard);
}

// Such a page starts with a pointer to its record, which points back to the page or its first slot.
bool AnonymousMemory::is_page_of_collector(uint64_t address, uint64_t record) const {
  constexpr uint64_t kLargestSlot = 1024;
  const auto words = record - address < page_sizes_.front()
                         ? std::nullopt
                         : memory_.read<std::array<uint64_t, 12>>(record);
  return words && std::any_of(words->begin(), words->end(),
                              [&](uint64_t word) { return word - address < kLargestSlot; });
}

}  // namespace pagescope::outside
