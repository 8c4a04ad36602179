#include "recorder/memory/own_heap.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <new>
#include <utility>

#include "recorder/memory/budget.h"
#include "recorder/memory/whole_pages.h"

namespace pagescope::gc {
namespace {

constexpr size_t kPage = 4096;
constexpr size_t kSlabBytes = 32U << 10;
constexpr std::array<size_t, 16> kBlockSizes{32,  48,  64,   96,   128,  192,  256,  384,
                                             512, 768, 1024, 1536, 2048, 3072, 4224, 8320};
constexpr size_t kAlone = kBlockSizes.size();

struct Slab;

// Goes before each block.
struct alignas(std::max_align_t) Header {
  Slab* slab;
  Header* next_free;
};

struct Links {
  Slab *previous = nullptr, *next = nullptr;
};

// The start of a mapping, which holds blocks of one size, or one large block alone.
struct alignas(std::max_align_t) Slab {
  size_t size;
  size_t size_class;
  size_t carved = sizeof(Slab);
  size_t blocks_in_use = 0;
  Header* free = nullptr;
  Links among_all{}, among_open{};

  bool is_full() const { return !free && carved + kBlockSizes[size_class] > size; }
};

template <Links Slab::*kLinks>
struct List {
  void add(Slab* slab) {
    slab->*kLinks = {nullptr, first};
    if (first) (first->*kLinks).previous = slab;
    first = slab;
  }
  void remove(Slab* slab) {
    const auto [previous, next] = slab->*kLinks;
    (previous ? (previous->*kLinks).next : first) = next;
    if (next) (next->*kLinks).previous = previous;
  }
  Slab* first = nullptr;
};

std::mutex mutex;
List<&Slab::among_all> all_slabs;
std::array<List<&Slab::among_open>, kAlone> open_slabs;  // those with room
List<&Slab::among_open> spare_slabs;                     // the newest is first
int recyclers = 0;
Slab* to_unmap = nullptr;  // a list through `among_all`

// A library that hooks mmap may take a stack there, which needs the loader's lock, and we allocate
// while we hold that one. So nothing is mapped or unmapped with the mutex held.
class Lock {
 public:
  Lock() { mutex.lock(); }
  Lock(const Lock&) = delete;
  ~Lock() { unlock(); }

  template <class Work>
  auto without(Work work) {
    unlock();
    const auto result = work();
    mutex.lock();
    return result;
  }

 private:
  static void unlock() {
    Slab* next = std::exchange(to_unmap, nullptr);
    mutex.unlock();
    while (Slab* slab = next) {
      next = slab->among_all.next;
      munmap(slab, slab->size);
    }
  }
};

[[gnu::constructor]] void keep_whole_across_forks() {
  const auto in_child = [] {
    recyclers = 0;  // their threads are gone
    mutex.unlock();
  };
  pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, in_child);
}

// MAP_NORESERVE also keeps the kernel from joining it to one of malloc's mapped chunks.
Slab* map_slab(size_t size, size_t size_class, Lock& lock) {
  size = whole_pages(size);
  void* start = lock.without([&] {
    return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                -1, 0);
  });
  if (start == MAP_FAILED) return nullptr;
  auto* slab = new (start) Slab{size, size_class};
  all_slabs.add(slab);
  return slab;
}

void unmap_slab(Slab* slab) {
  all_slabs.remove(slab);
  slab->among_all.next = std::exchange(to_unmap, slab);
}

void remove_spare(Slab* slab) {
  spare_slabs.remove(slab);
  budget::spare -= slab->size;
}

// The oldest go first.
void trim_spares(size_t most_bytes) {
  if (budget::spare <= most_bytes) return;
  Slab* slab = spare_slabs.first;
  while (slab->among_open.next) slab = slab->among_open.next;
  while (budget::spare > most_bytes) {
    Slab* oldest = std::exchange(slab, slab->among_open.previous);
    remove_spare(oldest);
    budget::give_back(oldest->size);
    unmap_slab(oldest);
  }
}

Slab* take_slab(size_t size, size_t size_class, Lock& lock) {
  size = whole_pages(size);
  Slab* best = nullptr;
  for (Slab* slab = spare_slabs.first; slab && !(best && best->size == size);
       slab = slab->among_open.next)
    if (slab->size >= size && slab->size <= size + size / 2 && (!best || slab->size < best->size))
      best = slab;
  if (best) {
    remove_spare(best);
    *best = {best->size, size_class, sizeof(Slab), 0, nullptr, best->among_all};
    return best;
  }
  if (!budget::allows((size + budget::spare) / 2)) trim_spares(0);
  Slab* slab = map_slab(size, size_class, lock);
  if (slab) budget::take(size);
  return slab;
}

void release_slab(Slab* slab) {
  const size_t most_bytes = recyclers && budget::allows(0) ? budget::for_detail() / 6 : 0;
  if (slab->size > most_bytes / 2) {
    budget::give_back(slab->size);
    return unmap_slab(slab);
  }
  spare_slabs.add(slab);
  budget::spare += slab->size;
  trim_spares(most_bytes);
}

// For when the kernel has nothing to give. The library's globals are made as it loads, where an
// exception would end the host, and a failure needs a little memory to be reported. It is not
// reused.
void* take_from_reserve(size_t size) {
  alignas(Header) static std::array<char, 64U << 10> reserve;
  static size_t taken = 0;
  if (size > reserve.size() - taken) return nullptr;
  return new (&reserve[std::exchange(taken, taken + size)]) Header{nullptr, nullptr} + 1;
}

Header* carve(Slab* slab, size_t size) {
  char* start = reinterpret_cast<char*>(slab) + slab->carved;
  slab->carved += size;
  return new (start) Header{slab, nullptr};
}

}  // namespace

void* own_allocate(size_t size) noexcept {
  if (size > SIZE_MAX / 2) return nullptr;
  size += sizeof(Header);
  const size_t size_class =
      std::lower_bound(kBlockSizes.begin(), kBlockSizes.end(), size) - kBlockSizes.begin();
  Lock lock;
  Slab* slab = size_class == kAlone ? nullptr : open_slabs[size_class].first;
  if (!slab) {
    slab = take_slab(size_class == kAlone ? sizeof(Slab) + size : kSlabBytes, size_class, lock);
    if (!slab) return size_class == kAlone ? nullptr : take_from_reserve(kBlockSizes[size_class]);
    if (size_class == kAlone) return carve(slab, size) + 1;
    open_slabs[size_class].add(slab);
  }
  Header* block = slab->free ? slab->free : carve(slab, kBlockSizes[size_class]);
  slab->free = block->next_free;
  ++slab->blocks_in_use;
  if (slab->is_full()) open_slabs[size_class].remove(slab);
  return block + 1;
}

void own_free(void* memory) noexcept {
  if (!memory) return;
  Header* block = static_cast<Header*>(memory) - 1;
  Slab* slab = block->slab;
  if (!slab) return;  // it is from the reserve
  const Lock lock;
  if (slab->size_class != kAlone) {
    auto& open = open_slabs[slab->size_class];
    if (slab->is_full()) open.add(slab);
    block->next_free = slab->free;
    slab->free = block;
    // The last one stays, or a temporary string would cost two system calls.
    const bool is_last = open.first == slab && !slab->among_open.next;
    if (--slab->blocks_in_use || is_last) return;
    open.remove(slab);
  }
  release_slab(slab);
}

Recycling::Recycling() {
  const Lock lock;
  ++recyclers;
}

Recycling::~Recycling() {
  const Lock lock;
  recyclers = std::max(0, recyclers - 1);
  if (!recyclers) trim_spares(0);
}

void throw_out_of_memory() {
  if (const auto prepare = before_throwing.load()) prepare();
  throw std::bad_alloc();
}

std::mutex& own_heap_mutex() { return mutex; }

std::vector<Range> own_mappings() {
  std::vector<Range> ranges;
  // Growing the list takes the lock too.
  for (bool is_whole = false; !is_whole;) {
    ranges.clear();
    ranges.reserve(2 * ranges.capacity() + 64);
    const Lock lock;
    const Slab* slab = all_slabs.first;
    for (; slab && ranges.size() < ranges.capacity(); slab = slab->among_all.next) {
      const auto start = reinterpret_cast<uint64_t>(slab);
      ranges.push_back({start, start + slab->size});
    }
    is_whole = !slab;
  }
  return ranges;
}

Reservation::Reservation(size_t size) {
  Slab* slab = [&] {
    Lock lock;
    return map_slab(kPage + size, kAlone, lock);
  }();
  if (!slab) throw_out_of_memory();
  madvise(slab, slab->size, MADV_NOHUGEPAGE);  // or the first byte would take 2 MiB
  data_ = reinterpret_cast<char*>(slab) + kPage;
}

Reservation::~Reservation() {
  budget::give_back(charged_);
  const Lock lock;
  unmap_slab(reinterpret_cast<Slab*>(data_ - kPage));
}

void Reservation::charge(size_t more) noexcept {
  charged_ += more;
  budget::take(more);
}

}  // namespace pagescope::gc
