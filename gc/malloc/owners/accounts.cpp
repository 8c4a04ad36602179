#include "malloc/owners/accounts.h"

namespace pagescope::gc {
namespace {

constexpr size_t kMostOwners = 8192;
constexpr size_t kMostNamesOfMappings = 1024;
static_assert(kMostOwners <= format::kMaxOwners);

}  // namespace

uint32_t Accounts::open(format::Owner owner) {
  if (owners_.size() + 2 < kMostOwners) {
    owners_.push_back(std::move(owner));
    return owners_.size();
  }
  owners_.resize(kMostOwners, {format::owner_kind::kUnknown});
  owners_.back().owns_mappings = true;
  return owners_.size() - !owner.owns_mappings;
}

uint32_t Accounts::of_mappings(uint32_t owner, const std::string* name) {
  const bool has_room = of_mappings_.size() < kMostNamesOfMappings;
  uint32_t& number = of_mappings_[{owner, has_room ? name : nullptr}];
  if (number) return number;
  const format::Owner& same = (*this)[owner];
  return number = open({same.kind, same.type, same.library, same.variable, 0, {}, true});
}

void Accounts::charge_site(uint32_t owner, uint64_t start, const format::Blocks& block) {
  if (const BlockSamples::Block* sample = samples_.find(start))
    sites_[{owner, static_cast<uint32_t>(sample->stack)}] +=
        sample->bytes * static_cast<double>(block.resident) / static_cast<double>(block.bytes);
}

void Accounts::fold(uint32_t latest, uint32_t into) {
  if (latest != owners_.size() || latest + 1 >= kMostOwners) return;
  (*this)[into].blocks += owners_.back().blocks;
  owners_.pop_back();
  for (auto site = sites_.lower_bound({latest, 0}); site != sites_.end(); site = sites_.erase(site))
    sites_[{into, site->first.second}] += site->second;
}

void Accounts::write_to(format::Native& native) {
  native.owners = std::move(owners_);
  for (const auto& [key, bytes] : sites_)
    native.sites.push_back({key.first, key.second, static_cast<uint64_t>(bytes)});
}

}  // namespace pagescope::gc
