#include "malloc/sites/malloc_hooks.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <vector>

#include "malloc/sites/native_stack.h"
#include "recorder/guard.h"
#include "recorder/host/import_patch.h"
#include "recorder/host/loaded_files.h"
#include "recorder/memory/hash.h"
#include "recorder/memory/whole_pages.h"
#include "recorder/sampling/sampler.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kUsualRate = 1000;

// Any thread may be in a hook at any time, so these two are never destroyed.
BlockSamples *blocks = nullptr, *mappings = nullptr;
std::atomic<SiteTable*> sites = nullptr;
std::atomic<int> threads_sampling = 0;
auto& kept_tables = *new std::vector<std::shared_ptr<SiteTable>>;  // while any may be in use

// Thread-local storage may itself need malloc. Two threads that share a lane only lose a few
// counts.
struct alignas(64) Lane {
  Sampler small, large;
};
std::array<Lane, 256> lanes;

Sampler& sampler_for(size_t size) {
  const auto thread = reinterpret_cast<uint64_t>(__builtin_thread_pointer());
  Lane& lane = lanes[hash_of(thread, 8)];
  return size < kLeastFullySampled ? lane.small : lane.large;
}

// Returns a block of 0 bytes if the call is not sampled after all. With no sampler, every call is.
[[gnu::noinline]] BlockSamples::Block draw(Sampler* sampler, size_t size) noexcept {
  const int host_errno = errno;
  BlockSamples::Block sample{};
  ++threads_sampling;
  if (SiteTable* table = sites) {
    const bool is_capped = size < kLeastFullySampled && has_program_stacks();
    const uint64_t rate = is_capped ? std::max(table->rate, kUsualRate) : table->rate;
    if (const double weight = sampler ? sampler->draw(size, rate) : 1; weight > 0)
      sample = {static_cast<float>(weight * static_cast<double>(size)), native_stack(*table)};
  }
  --threads_sampling;
  errno = host_errno;
  return sample;
}

bool is_on() { return sites.load(std::memory_order_relaxed); }

// The stack is taken first: once the block has moved, the runtime's own state may not be whole.
template <class Allocate>
[[gnu::always_inline]] inline void* sampled(size_t size, Allocate allocate) {
  Sampler& sampler = sampler_for(size);
  if (!is_on() || !sampler.is_due(size)) return allocate();
  const BlockSamples::Block sample = draw(&sampler, size);
  void* block = allocate();
  if (block && sample.bytes > 0) blocks->add(reinterpret_cast<uint64_t>(block), sample);
  return block;
}

void forget(void* block) {
  if (block && is_on()) blocks->forget(reinterpret_cast<uint64_t>(block));
}

// The number tells apart the hooks that are alike.
template <int kNumber>
void* on_size(size_t size) {
  return sampled(size, [&] { return real<on_size<kNumber>>(size); });
}

template <int kNumber>
void* on_aligned(size_t alignment, size_t size) {
  return sampled(size, [&] { return real<on_aligned<kNumber>>(alignment, size); });
}

// Some of these are also given the block's size.
template <int kNumber>
void on_release(void* block, size_t size) {
  forget(block);
  real<on_release<kNumber>>(block, size);
}

void* on_calloc(size_t count, size_t size) {
  return sampled(count * size, [&] { return real<on_calloc>(count, size); });
}

void* on_realloc(void* block, size_t size) {
  const auto address = reinterpret_cast<uint64_t>(block);
  const auto before = is_on() ? blocks->find(address) : std::nullopt;
  if (before) blocks->forget(address);  // first, since another thread may be given that address
  void* moved = sampled(size, [&] { return real<on_realloc>(block, size); });
  if (before && !moved && size) blocks->add(address, *before);  // it stays as it was
  return moved;
}

int on_posix_memalign(void** block, size_t alignment, size_t size) {
  int error = 0;
  sampled(size, [&] {
    error = real<on_posix_memalign>(block, alignment, size);
    return error ? nullptr : *block;
  });
  return error;
}

// malloc and our own heap map memory with their locks held, and to take a stack may need either.
std::array<Range, 2> allocators_code;

template <class Map>
void* sampled_mapping(const void* caller, size_t size, Map map) {
  const bool is_wanted =
      is_on() && std::none_of(allocators_code.begin(), allocators_code.end(), [&](Range code) {
        return code.contains(reinterpret_cast<uint64_t>(caller));
      });
  const BlockSamples::Block sample =
      is_wanted ? draw(nullptr, whole_pages(size)) : BlockSamples::Block();
  void* start = map();
  if (start != MAP_FAILED && sample.bytes > 0)
    mappings->add(reinterpret_cast<uint64_t>(start), sample);
  return start;
}

// To align a mapping, a program maps too much and unmaps the start. The sample then moves on to
// what is left.
void forget_mapping(void* start, size_t size) {
  const auto address = reinterpret_cast<uint64_t>(start);
  const auto sample = is_on() ? mappings->find(address) : std::nullopt;
  if (!sample) return;
  mappings->forget(address);
  if (const float rest = sample->bytes - static_cast<float>(whole_pages(size)); rest > 0)
    mappings->add(address + whole_pages(size), {rest, sample->stack});
}

void* on_mmap(void* start, size_t size, int protection, int flags, int file, off_t offset) {
  return sampled_mapping(__builtin_return_address(0), size, [&] {
    return real<on_mmap>(start, size, protection, flags, file, offset);
  });
}

void* on_mremap(void* start, size_t size, size_t new_size, int flags, void* new_start) {
  const auto address = reinterpret_cast<uint64_t>(start);
  const auto before = is_on() ? mappings->find(address) : std::nullopt;
  forget_mapping(start, size);
  void* moved = sampled_mapping(__builtin_return_address(0), new_size, [&] {
    return real<on_mremap>(start, size, new_size, flags, new_start);
  });
  if (before && moved == MAP_FAILED) {
    if (before->bytes > static_cast<float>(whole_pages(size)))
      mappings->forget(address + whole_pages(size));
    mappings->add(address, *before);
  }
  return moved;
}

int on_munmap(void* start, size_t size) {
  forget_mapping(start, size);
  return real<on_munmap>(start, size);
}

class Hooks {
 public:
  // Only if the function is in `within`.
  template <auto kHook>
  void add(const char* name, Range within = {1, UINT64_MAX}) {
    const uint64_t function = exported_function(name);
    const auto earlier = reinterpret_cast<uint64_t>(real<kHook>);
    if (!within.contains(function) || (earlier && earlier != function)) return;
    real<kHook> = reinterpret_cast<decltype(kHook)>(function);
    list.push_back({name, function, reinterpret_cast<uint64_t>(kHook)});
  }

  std::vector<Redirection> list;
};

// The functions that free are hooked first, so that no sample outlasts its block.
void install_hooks() {
  Hooks hooks;
  // The usual operator new calls malloc, but an allocator's own does not.
  const Range in_allocator = loaded_file_at(exported_function("malloc")).extent;
  allocators_code = {in_allocator,
                     loaded_file_at(reinterpret_cast<uint64_t>(install_hooks)).extent};
  hooks.add<on_release<0>>("free");
  hooks.add<on_release<1>>("_ZdlPv", in_allocator);
  hooks.add<on_release<2>>("_ZdaPv", in_allocator);
  hooks.add<on_release<3>>("_ZdlPvm", in_allocator);
  hooks.add<on_release<4>>("_ZdaPvm", in_allocator);
  hooks.add<on_munmap>("munmap");
  hooks.add<on_realloc>("realloc");
  hooks.add<on_size<0>>("malloc");
  hooks.add<on_size<1>>("valloc");
  hooks.add<on_size<2>>("_Znwm", in_allocator);
  hooks.add<on_size<3>>("_Znam", in_allocator);
  hooks.add<on_calloc>("calloc");
  hooks.add<on_aligned<0>>("memalign");
  hooks.add<on_aligned<1>>("aligned_alloc");
  hooks.add<on_posix_memalign>("posix_memalign");
  hooks.add<on_mmap>("mmap");
  hooks.add<on_mmap>("mmap64");
  hooks.add<on_mremap>("mremap");
  redirect_calls(hooks.list);
}

}  // namespace

void sample_malloc_into(std::shared_ptr<SiteTable> table) noexcept {
  sites = nullptr;
  if (threads_sampling == 0) kept_tables.clear();
  if (!table || !is_new_own) return;
  static bool is_hooked = false, has_tried = false;
  guarded(
      [&] {
        if (!std::exchange(has_tried, true)) {
          blocks = std::make_unique<BlockSamples>(BlockSamples::WhenFull::merge).release();
          mappings =
              std::make_unique<BlockSamples>(BlockSamples::WhenFull::drop_smallest).release();
          install_hooks();
          is_hooked = true;
        } else if (is_hooked) {
          blocks->clear();
          mappings->clear();
          lanes.fill({});
        }
        kept_tables.push_back(table);
        if (is_hooked) sites = table.get();
      },
      [](const char* reason) { say(reason); });
}

const BlockSamples* sampled_blocks() { return sites ? blocks : nullptr; }
const BlockSamples* sampled_mappings() { return sites ? mappings : nullptr; }

}  // namespace pagescope::gc
