#include "julia/sites.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "julia/allocation_hook.h"
#include "julia/backtrace.h"
#include "recorder/malloc_survey.h"

namespace pagescope::gc::julia {
namespace {

// Julia takes an array's data from malloc first, and may collect before it has made the array.
constexpr unsigned kMostMisses = 8;

// Samples lie far apart, so each costs cache misses: for its header and for its page's first word.
constexpr size_t kPrefetchDistance = 8;

struct State {
  // Never held across a safepoint, so the sweep hook cannot find it held by a stopped thread.
  std::mutex mutex;
  std::shared_ptr<SiteTable> table;
  std::vector<std::shared_ptr<SiteTable>> retired;  // in use until the world next stops
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

// All that taking a sample reads. A stack overflow can end it anywhere, so it takes no lock.
std::atomic<SiteTable*> current_table = nullptr;
const Runtime* runtime = nullptr;

void take_sample(Address address, size_t size, double weight, Address frame) noexcept {
  SiteTable* table = current_table;
  if (!table) return;
  Locations locations;
  const size_t depth = take_backtrace(*runtime, frame, table->frames, locations);
  table->samples.add(address, table->stacks.add(locations.data(), depth), size, weight);
}

// What is now at a sample's address.
struct Found {
  Address page, tag;
  uint64_t size;
  bool is_object, is_live;

  Weight weight_of(const Sample& sample) const {
    return {is_object ? sample.weight : 0, sample.weight * static_cast<double>(size)};
  }
};

bool has_size_of(const Sample& sample, const LargeObject& large) {
  return std::abs(63 - __builtin_clzll(large.size) - static_cast<int>(sample.size_log)) <= 1;
}

// Calls found(sample, Found) or missed(sample), once for each sample.
template <class ForEachLarge, class OnFound, class OnMissed>
void locate(const Runtime& julia, SampleLog& log, ForEachLarge for_each_large, OnFound found,
            OnMissed missed) {
  Sample* const samples = log.begin();
  std::vector<uint32_t> outside;  // of the pool pages
  for (uint32_t i = 0; i < log.size(); ++i) {
    const auto page_of = [&](Address object) {
      return (object - kHeaderSize) & ~(julia.page_size - 1);
    };
    if (i + kPrefetchDistance < log.size()) {
      const Address ahead = samples[i + kPrefetchDistance].address;
      __builtin_prefetch(reinterpret_cast<void*>(ahead - kHeaderSize));
      __builtin_prefetch(reinterpret_cast<void*>(page_of(ahead)));
    }
    const Address object = samples[i].address;
    if (!object) continue;
    const Address page = page_of(object);
    if (page_state(julia, page) == PageState::allocated)
      found(samples[i],
            Found{page, tag_of(object), julia.page.slot_size(load(page)), true, is_marked(object)});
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
    found(sample, Found{large.start, large.tag, large.size, large.kind == PAGESCOPE_PAGE_LARGE,
                        is_marked(large.object)});
  });
  for (size_t i = 0; i < outside.size(); ++i)
    if (!is_found[i]) missed(samples[outside[i]]);
}

}  // namespace

void sample_into(const Runtime& julia, std::shared_ptr<SiteTable> table) {
  State& all = state();
  const std::lock_guard lock(all.mutex);
  if (all.table == table) return;
  hook_allocations(julia);
  runtime = &julia;
  if (all.table) all.retired.push_back(all.table);
  all.table = std::move(table);
  current_table = all.table.get();
  sample_allocations(all.table ? all.table->rate : 0, take_sample);
}

bool is_sampling() { return state().table || !state().retired.empty(); }

void drop_dead_samples(const Runtime& julia) {
  state().retired.clear();
  SiteTable* table = current_table;
  if (!table) return;
  speed_up_sampling();
  AddressMap<uint32_t> type_numbers;
  const auto type_number = [&](Address tag) {
    if (const uint32_t* known = type_numbers.find(tag + 1)) return *known;
    return type_numbers.remember(tag + 1) =
               table->type_number(type_name(julia, tag, Spelling::usual));
  };
  locate(
      julia, table->samples, [&](const VisitLarge& visit) { for_each_large_object(julia, visit); },
      [&](Sample& sample, const Found& found) {
        // An object's type is read here, since on 1.10 it is often unknown when it is allocated.
        if (!sample.is_counted)
          table->add_allocated(type_number(found.tag), sample.stack(), found.weight_of(sample));
        sample.is_counted = true;
        if (!found.is_live) sample.address = 0;
      },
      [](Sample& sample) {
        if (sample.is_counted || ++sample.misses > kMostMisses) sample.address = 0;
      });
  table->samples.tidy();
}

void SnapshotSites::add_survivors(const Runtime& julia, HeapWalk& walk, Snapshot& snapshot) {
  table_ = state().table;
  if (!table_) return;
  SiteChunks& chunks = chunks_.emplace(table_, snapshot);
  locate(
      julia, table_->samples,
      [&](const VisitLarge& visit) { walk.large_objects().for_each(visit); },
      [&](const Sample& sample, const Found& found) {
        chunks.add_survivor(found.page, walk.types()[found.tag].name, sample.stack(),
                            found.weight_of(sample));
      },
      [](const Sample& /*its array is not made yet*/) {});
}

void SnapshotSites::write(const Runtime& julia) {
  if (!chunks_) return;
  // Julia keeps the debug information that it reads for us. That is our cost, not the program's.
  const uint64_t before = malloc_bytes_in_use().value_or(0);
  chunks_->finish(
      [&](const auto& locations) { return frames_at(julia, table_->frames, locations); });
  if (const uint64_t after = malloc_bytes_in_use().value_or(0); after > before) {
    budget::borrowed += after - before;
    budget::take(after - before);
  }
}

}  // namespace pagescope::gc::julia
