#include "ruby/heap/forecast.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/memory_limit.h"
#include "recorder/output/string_table.h"
#include "ruby/attribution/holders.h"
#include "ruby/heap/trial_compaction.h"

namespace pagescope::gc::ruby {
namespace {

constexpr size_t kMostBlockers = 100;
constexpr size_t kMostGroups = 5000;  // of a type and a holder; later ones have no holder
constexpr size_t kMostTypes = 2000;
constexpr uint64_t kSpareBytes = 64U << 20;

// Adds up pinned objects by type and holder.
class Blockers final : public HolderSink {
 public:
  pagescope_name name_of(Value object) {
    const Value key = vm.type_key(object);
    if (const pagescope_name* known = types_.find(key)) return *known;
    if (types_.size() >= kMostTypes) return names_.acquire("(other types)");
    return types_[key] = names_.acquire(vm.type_name(object));
  }

  void add(const format::Holder& holder) override {
    if (paths_.size() < kMostGroups) paths_.push_back(holder.path);
  }

  void add(const format::Held& held) override {
    if (held.bytes) return;  // an object's data, which is on no page of slots
    const bool has_room = held.holder < paths_.size() && groups_.size() < kMostGroups;
    count(held.type, has_room ? paths_[held.holder] : "", held.page, held.count);
  }

  void omit(const char* /*sentence*/) override {}  // what lacks a holder is listed without one

  void count(pagescope_name type, const std::string& holder, uint64_t page, uint64_t objects) {
    Group& group = groups_[{type, holder}];
    group.objects += objects;
    group.pages[page] = true;
  }

  std::vector<format::Blocker> worst() {
    std::vector<format::Blocker> blockers;
    for (const auto& [key, group] : groups_)
      blockers.push_back({names_.text(key.first), key.second, group.objects, group.pages.size()});
    std::stable_sort(blockers.begin(), blockers.end(),
                     [](const auto& a, const auto& b) { return a.pages > b.pages; });
    blockers.resize(std::min(blockers.size(), kMostBlockers));
    return blockers;
  }

 private:
  struct Group {
    uint64_t objects = 0;
    AddressMap<bool> pages;
  };

  StringTable names_;
  AddressMap<pagescope_name> types_;
  std::vector<std::string> paths_;
  std::map<std::pair<pagescope_name, std::string>, Group> groups_;
};

}  // namespace

format::Compaction forecast_compaction() {
  // The copy comes to own each page that it writes to.
  if (memory_limit().room < kSpareBytes + 2 * vm.allocated_pages() * vm.page_size)
    throw Error("the process was too near its memory limit for a copy of its heap");
  Marked pinned;
  pinned.is_swept = true;
  AddressMap<bool> blocked_pages;
  const uint64_t pages_after = try_compacting([&](Value object) {
    pinned.bits.insert(Marked::counted_bit(object));
    blocked_pages[vm.page_of(object)] = true;
  });
  for_each_page([&](Value first, Value end, size_t slot_size) {
    pinned.slot_sizes[vm.page_of(first)] = slot_size;
    for (Value object = first; object < end; object += slot_size)
      if (is_in_use(object)) pinned.add_if_root(object);
  });
  Blockers blockers;
  trace_holders(
      pinned, [&](Value object) { return blockers.name_of(object); }, blockers, false);
  for_each_object([&](Value object) {
    if (pinned.bits.contains(Marked::counted_bit(object)) && !has_holder(pinned, object))
      blockers.count(blockers.name_of(object), "", vm.page_of(object), 1);
  });
  return {pages_in_use(), pages_after, vm.page_size, blocked_pages.size(), blockers.worst()};
}

}  // namespace pagescope::gc::ruby
