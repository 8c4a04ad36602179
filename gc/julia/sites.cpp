#include "julia/sites.h"

#include <algorithm>
#include <mutex>

#include "julia/allocation_hook.h"
#include "julia/backtrace.h"
#include "recorder/malloc_survey.h"
#include "recorder/own_memory.h"

namespace pagescope::gc::julia {
namespace {

struct Sample {
  Address address;  // of an object, or of an array's malloc'd data
  StackId stack;
  float weight;
};

struct State {
  // Never held across a safepoint, so the sweep hook cannot find it held by a stopped thread.
  std::mutex mutex;
  std::shared_ptr<SiteTable> table;
  std::vector<Sample> samples;
  size_t counted = 0;  // samples before this index are in the table's totals
  const Runtime* julia = nullptr;
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

void take_sample(Address address, double weight, Address frame) noexcept {
  State& all = state();
  guarded(
      [&] {
        Locations locations;
        const size_t depth = take_backtrace(*all.julia, frame, locations);
        const std::lock_guard lock(all.mutex);
        if (!all.table) return;
        all.samples.push_back(
            {address, all.table->stack(locations.data(), depth), static_cast<float>(weight)});
      },
      [&](const char* /*out of memory*/) {
        say("there is no memory for more allocation samples, so sites are off");
        sample_into(*all.julia, nullptr);
      });
}

// What is now at a sample's address.
struct Found {
  Address page = 0;  // 0 if realloc has moved the block away
  Address tag = 0;
  uint64_t size = 0;
  bool is_object = false;
  bool is_live = false;
};

class Finder {
 public:
  Finder(const Runtime& julia, const std::vector<LargeObject>& large) : julia_(julia) {
    for (const LargeObject& block : large) {
      // Malloc'd data is sampled at its own address, but a buffer object at the object's.
      const bool is_in_block = block.object - block.start < block.size;
      large_[is_in_block ? block.object : block.start] = &block;
    }
  }

  Found operator()(Address address) {
    const Address page = (address - kHeaderSize) & ~(julia_.page_size - 1);
    if (page_state(julia_, page) == PageState::allocated)
      return {page, tag_of(address), julia_.page.slot_size(load(page)), true, is_marked(address)};
    const LargeObject* const* block = large_.find(address);
    if (!block) return {};
    const LargeObject& large = **block;
    return {large.start, large.tag, large.size, large.kind == PAGESCOPE_PAGE_LARGE,
            is_marked(large.object)};
  }

 private:
  const Runtime& julia_;
  AddressMap<const LargeObject*> large_;
};

// Samples lie far apart, so each costs cache misses: for its header and for its page's first word.
constexpr size_t kPrefetchDistance = 8;
void prefetch(const Runtime& julia, const Sample& sample) {
  const Address header = sample.address - kHeaderSize;
  __builtin_prefetch(reinterpret_cast<void*>(header));
  __builtin_prefetch(reinterpret_cast<void*>(header & ~(julia.page_size - 1)));
}

Weight weight_of(const Sample& sample, const Found& found) {
  return {found.is_object ? sample.weight : 0, sample.weight * static_cast<double>(found.size)};
}

}  // namespace

void sample_into(const Runtime& julia, std::shared_ptr<SiteTable> table) {
  State& all = state();
  const std::lock_guard lock(all.mutex);
  if (!all.table && !table) return;
  hook_allocations(julia);
  all.julia = &julia;
  sample_allocations(table ? table->rate() : 0, take_sample);
  all.table = std::move(table);
  all.samples = {};
  all.counted = 0;
}

bool is_sampling() { return state().table != nullptr; }

void drop_dead_samples(const Runtime& julia) {
  State& all = state();
  if (!all.table) return;
  speed_up_sampling();
  const std::vector<LargeObject> large = list_large_objects(julia);
  Finder find(julia, large);
  // An object's type is read here, since on 1.10 it is often unknown when it is allocated.
  std::map<std::pair<Address, StackId>, Weight> allocated;
  AddressMap<bool> blocks;
  // Newest first, since realloc can give a block that we follow to a later sample.
  for (size_t i = all.samples.size(); i-- > 0;) {
    if (i >= kPrefetchDistance) prefetch(julia, all.samples[i - kPrefetchDistance]);
    Sample& sample = all.samples[i];
    Found found = find(sample.address);
    if (found.page && !found.is_object && std::exchange(blocks[found.page], true)) found = {};
    if (i >= all.counted && found.page)
      allocated[{found.tag, sample.stack}] += weight_of(sample, found);
    if (!found.is_live) sample.address = 0;
  }
  all.samples.erase(std::remove_if(all.samples.begin(), all.samples.end(),
                                   [](const Sample& sample) { return !sample.address; }),
                    all.samples.end());
  if (all.samples.size() < all.samples.capacity() / 4) all.samples.shrink_to_fit();
  all.counted = all.samples.size();
  for (const auto& [key, weight] : allocated)
    all.table->add_allocated(type_name(julia, key.first, Spelling::usual), key.second, weight);
}

SurvivingSamples surviving_samples(const Runtime& julia, HeapWalk& walk) {
  SurvivingSamples result{state().table, {}};
  if (!result.table) return result;
  Finder find(julia, walk.large_objects());
  for (const Sample& sample : state().samples) {
    const Found found = find(sample.address);
    result.survivors[{found.page, walk.types()[found.tag].name, sample.stack}] +=
        weight_of(sample, found);
  }
  return result;
}

void write_sites(const Runtime& julia, const SurvivingSamples& samples, Snapshot& snapshot) {
  if (!samples.table) return;
  // Julia keeps the debug information that it reads for us, and that is our cost, not the
  // program's.
  const auto others = [] { return malloc_bytes_in_use().value_or(0) - own_malloc_bytes; };
  const uint64_t before = others();
  samples.table->write(snapshot, samples.survivors,
                       [&](const auto& locations) { return frames_at(julia, locations); });
  if (const auto growth = static_cast<int64_t>(others() - before); growth > 0)
    own_malloc_bytes += growth;
}

}  // namespace pagescope::gc::julia
