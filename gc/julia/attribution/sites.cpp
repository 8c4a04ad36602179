#include "julia/attribution/sites.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "julia/attribution/backtrace.h"
#include "julia/patch/allocation_hook.h"
#include "julia/patch/detour.h"
#include "malloc/sites/native_stack.h"
#include "recorder/guard.h"
#include "recorder/memory/prefetch.h"

namespace pagescope::gc::julia {
namespace {

// Samples lie far apart, so each costs cache misses: for its header and for its page's first word.
constexpr size_t kPrefetchDistance = 8;

// Tables that a thread may still be sampling into, until the world next stops. The lock is never
// held across a safepoint.
std::mutex switching;
auto& retired = *new std::vector<std::shared_ptr<SiteTable>>;
const Runtime* runtime = nullptr;

// A stack overflow can end it anywhere, so it takes no lock.
void take_sample(Address address, size_t size, double weight, Address frame) noexcept {
  SiteTable* table = sampled_table;
  if (!table) return;
  Locations locations;
  const size_t depth = take_backtrace(*runtime, 0, frame, table->frames, locations);
  table->samples.add(address, table->stacks.add(locations.data(), depth), size, weight);
}

void (*julia_add_finalizer)(Address thread, Address object, Address function) = nullptr;

// The low bits of `object` mark a finalizer in C, such as a BigInt's.
void add_finalizer(Address thread, Address object, Address function) {
  SiteTable* table = sampled_table;
  if (const uint32_t weight = table && !(object & 3) ? table->finalizers.draw() : 0) {
    Locations locations;
    const size_t depth =
        take_backtrace(*runtime, 0, reinterpret_cast<Address>(__builtin_frame_address(0)),
                       table->frames, locations);
    const Address name = runtime->type_name.name(runtime->type.name(runtime->type_of(object)));
    table->finalizers.add(runtime->text_of(name), table->stacks.add(locations.data(), depth),
                          weight);
  }
  julia_add_finalizer(thread, object, function);
}

size_t unwind_from(const CallerFrame& from, FrameNames& names, Locations& locations) noexcept {
  if (!runtime->call.current_task()) return 0;  // not one of Julia's threads
  return take_backtrace(*runtime, from.call, from.frame_pointer, names, locations);
}

bool has_size_of(const Sample& sample, const LargeObject& large) {
  return std::abs(63 - __builtin_clzll(large.size) - static_cast<int>(sample.size_log)) <= 1;
}

template <class ForEachLarge, class OnFound>
void find_samples(const Runtime& julia, SampleLog& log, ForEachLarge for_each_large,
                  OnFound found) {
  Sample* const samples = log.begin();
  std::vector<uint32_t> outside;  // of the pool pages
  for (uint32_t i = 0; i < log.size(); ++i) {
    const auto page_of = [&](Address object) {
      return (object - kHeaderSize) & ~(julia.page_size - 1);
    };
    if (i + kPrefetchDistance < log.size()) {
      const Address ahead = samples[i + kPrefetchDistance].address;
      prefetch(ahead - kHeaderSize);
      prefetch(page_of(ahead));
    }
    const Address object = samples[i].address;
    if (!object) continue;
    const Address page = page_of(object);
    if (page_state(julia, page) == PageState::allocated)
      found(samples[i],
            Placement{page, tag_of(object), julia.page.slot_size(load(page)), is_marked(object)},
            object);
    else
      outside.push_back(i);
  }
  if (outside.empty()) return;

  // Newest first, since realloc can give a block that we follow to a later sample.
  std::sort(outside.begin(), outside.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(samples[a].address, b) < std::pair(samples[b].address, a);
  });
  std::vector<Address> addresses(outside.size());  // `found` may clear a sample's own
  for (size_t i = 0; i < outside.size(); ++i) addresses[i] = samples[outside[i]].address;
  std::vector<bool> is_found(outside.size());
  for_each_large([&](const LargeObject& large) {
    // Malloc'd data is sampled at its own address, but a buffer object at the object's.
    const Address address = large.object - large.start < large.size ? large.object : large.start;
    const size_t i =
        std::lower_bound(addresses.begin(), addresses.end(), address) - addresses.begin();
    if (i == addresses.size() || addresses[i] != address || is_found[i]) return;
    Sample& sample = samples[outside[i]];
    if (!sample.is_counted && sample.misses && !has_size_of(sample, large)) return;
    is_found[i] = true;
    found(sample,
          Placement{large.start, large.tag, large.size, is_marked(large.object),
                    large.kind == PAGESCOPE_PAGE_LARGE},
          large.object);
  });
}

}  // namespace

void JuliaSamples::locate(SampleLog& log, const Found& found) {
  const auto for_each_large = [&](const VisitLarge& visit) {
    walk_ ? walk_->large_objects().for_each(visit) : for_each_large_object(julia_, visit);
  };
  read_heap(julia_, [&] {
    find_samples(julia_, log, for_each_large, [&](Sample& sample, Placement place, Address object) {
      place.object = object;
      if (walk_) place.name = walk_->types()[place.type].name;
      found(sample, place);
    });
  });
}

void sample_into(const Runtime& julia, std::shared_ptr<SiteTable> table) {
  const std::lock_guard lock(switching);
  if (sampled_table == table.get()) return;
  hook_allocations(julia);
  runtime = &julia;
  if (auto* function = reinterpret_cast<void*>(julia.symbol.add_finalizer))
    guarded([&] { detour(function, add_finalizer, julia_add_finalizer); },
            [](const char* /*it only adds detail*/) {});
  use_program_stacks({julia.symbol.internals, unwind_from});
  const uint64_t rate = table ? table->rate : 0;
  retired.push_back(shared_sampled_table());
  switch_sampling(std::move(table));
  sample_allocations(rate, take_sample);
}

bool is_sampling() { return sampled_table || !retired.empty(); }

void follow_samples(const Runtime& julia) {
  retired.clear();
  if (sampled_table) speed_up_sampling();
  JuliaSamples samples(julia, nullptr);
  drop_dead_samples(samples);
}

}  // namespace pagescope::gc::julia
