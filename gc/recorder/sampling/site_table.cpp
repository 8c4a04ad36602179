#include "recorder/sampling/site_table.h"

#include "format/chunk.h"

namespace pagescope::gc {

uint32_t SiteTable::type_number(std::string_view name) {
  return name.empty()
             ? 0
             : types_.add(name.substr(0, format::kMaxNameBytes), budget::for_detail() / 16);
}

void SiteTable::add_allocated(uint32_t type_number, StackId stack, Weight weight) {
  const auto key_of = [](uint32_t type, StackId at) {
    return uint64_t{type + 1} << 32 | static_cast<uint32_t>(at);
  };
  // The totals last as long as the process, so they may not take what each snapshot needs.
  const size_t most_entries = budget::for_detail() / 512;
  const std::lock_guard lock(mutex_);
  uint64_t key = key_of(type_number, stack);
  if (allocated_.size() >= most_entries && !allocated_.find(key)) {
    has_merged_totals_ = true;
    key = key_of(allocated_.size() < most_entries / 4 * 5 ? type_number : 0, StackId::unknown);
  }
  allocated_[key] += weight;
}

}  // namespace pagescope::gc
