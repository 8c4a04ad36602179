#include "recorder/sampling/sampling.h"

#include <mutex>

#include "malloc/sites/malloc_hooks.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc {
namespace {

// A runtime may take an array's data from malloc first, and collect before it has made the array.
constexpr unsigned kMostMisses = 8;

// Never held across a safepoint, and never destroyed: threads allocate while the process exits.
std::mutex mutex;
auto& current = *new std::shared_ptr<SiteTable>;

}  // namespace

std::shared_ptr<SiteTable> shared_sampled_table() {
  const std::lock_guard lock(mutex);
  return current;
}

std::shared_ptr<SiteTable> switch_sampling(std::shared_ptr<SiteTable> table) {
  const std::lock_guard lock(mutex);
  sampled_table = table.get();
  sample_malloc_into(table);
  return std::exchange(current, std::move(table));
}

void locate_samples(SiteTable& table, SampleLocator& locator, const SampleLocator::Found& found) {
  AddressMap<uint32_t> type_numbers;
  locator.locate(table.samples, [&](Sample& sample, const Placement& place) {
    // An object often has no type yet when it is sampled.
    if (!sample.is_counted) {
      const uint64_t key = place.type + 1;
      if (!type_numbers.find(key))
        type_numbers.remember(key) = table.type_number(locator.type_name(sample, place));
      table.add_allocated(type_numbers[key], sample.stack(), place.weight_of(sample));
      sample.is_counted = true;
    }
    found(sample, place);
  });
}

void drop_dead_samples(SampleLocator& locator) {
  SiteTable* table = sampled_table;
  if (!table) return;
  locate_samples(*table, locator, [](Sample& sample, const Placement& place) {
    sample.was_found = true;
    if (!place.is_live) sample.address = 0;
  });
  for (Sample& sample : table->samples) {
    if (!sample.was_found && (sample.is_counted || ++sample.misses > kMostMisses))
      sample.address = 0;
    sample.was_found = false;
  }
  table->samples.tidy();
}

}  // namespace pagescope::gc
