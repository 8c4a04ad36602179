#include "malloc/owners/offers.h"

#include <array>

namespace pagescope::gc {
namespace {

constexpr size_t kMostGroups = 4096;
constexpr size_t kPointersPerCheck = 4096;

}  // namespace

Offers::Offers(const MallocSurvey& survey, const Residency& residency) {
  for (const auto* ranges : {&survey.arenas, &survey.mapped_chunks})
    for (const Range range : *ranges) outside_.add(range);
  for (const Mapping& mapping : residency.mappings())
    if (mapping.kind == Mapping::Kind::file || mapping.kind == Mapping::Kind::shared)
      outside_.add(mapping.range);
}

uint32_t Offers::group_for(pagescope_name type, Claim claim) {
  const uint64_t key = (uint64_t{type} + 1) << 8 | static_cast<uint8_t>(claim);
  if (const uint32_t* known = group_numbers_.find(key)) return *known;
  if (type && groups.size() >= kMostGroups) return group_for(0, claim);
  groups.push_back({type, claim});
  return group_numbers_[key] = groups.size() - 1;
}

// The words are not read under the lock, which a fault would leave locked.
void Offers::add_pointers(pagescope_name type, Claim claim, uint64_t object, Range words) {
  for (uint64_t at = words.start; at + 8 <= words.end;) {
    std::array<uint64_t, 32> found{};
    size_t count = 0;
    for (; at + 8 <= words.end && count < found.size(); at += 8)
      if (const uint64_t word = load(at); may_point_outside(word)) found[count++] = word;
    const std::lock_guard lock(mutex_);
    for (size_t i = 0; i < count; ++i) add_pointer(group_for(type, claim), object, found[i]);
  }
}

void Offers::add_pointer(uint32_t number, uint64_t object, uint64_t address) {
  if (!is_full_ && pointers.size() % kPointersPerCheck == 0)
    is_full_ = pointers.size() * sizeof(Pointer) > budget::for_detail() / 4;
  if (!is_full_) {
    ++groups[number].listed;
    return pointers.push_back({address, number, object});
  }
  // A set for every type would take too much, so the rare ones are still listed, or else pooled.
  if (groups[number].listed < pointers.size() / 8) {
    if (pointers.size() * sizeof(Pointer) < budget::for_detail() / 3) {
      ++groups[number].listed;
      return pointers.push_back({address, number, object});
    }
    number = group_for(0, groups[number].claim);
  }
  Group& group = groups[number];
  if (!group.unlisted) group.unlisted = std::make_unique<PointerSet>();
  if (outside_.may_contain(address)) group.unlisted->insert(address);
  group.unlisted_objects += std::exchange(group.last_object, object) != object;
}

void Offers::add_stretch(pagescope_name type, Claim claim, uint64_t object, Range range) {
  const std::lock_guard lock(mutex_);
  const uint32_t group = group_for(type, claim);
  Stretch* last = stretches.empty() ? nullptr : &stretches.back();
  if (last && last->group == group && last->object == object && last->range.end == range.start)
    last->range.end = range.end;
  else if (stretches.size() * sizeof(Stretch) < budget::for_detail() / 16)
    stretches.push_back({range, object, group});
  else
    add_pointer(group, object, range.start);
}

void Offers::reclassify(uint64_t object, Claim claim) {
  const std::lock_guard lock(mutex_);
  if (reclassified_.has_room()) reclassified_[object] = claim;
}

void Offers::apply_reclassifications() {
  for (Pointer& pointer : pointers)
    if (const Claim* claim = pointer.object ? reclassified_.find(pointer.object) : nullptr)
      pointer.group = group_for(groups[pointer.group].type, *claim);
  reclassified_ = {};
}

}  // namespace pagescope::gc
