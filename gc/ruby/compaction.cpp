#include "ruby/compaction.h"

#include <algorithm>
#include <set>

#include "format/records.h"
#include "ruby/holders.h"

namespace pagescope::gc::ruby {
namespace {

constexpr size_t kMostBlockers = 100;

uint64_t pages_before = 0;
AddressSet* pinned = nullptr;

template <class Visit>
void for_each_object(Visit visit) {
  for_each_page([&](Value first, Value end, size_t slot_size) {
    for (Value object = first; object < end; object += slot_size)
      if (is_in_use(object)) visit(object);
  });
}

uint64_t pages_in_use() {
  AddressMap<bool> pages;
  for_each_object([&](Value object) { pages[vm.page_of(object)] = true; });
  return pages.size();
}

void note_pins(Value, void*) {
  guarded(
      [] {
        for_each_object([](Value object) {
          if (vm.marks_of(object).pinned) pinned->insert(object);
        });
      },
      say);
}

// For each type, how many pinned objects each page has.
using PinsByType = std::map<pagescope_name, std::map<uint64_t, uint64_t>>;

std::vector<format::Blocker> blockers_of(HolderTable& table, PinsByType unclaimed,
                                         const StringTable& names) {
  std::map<std::pair<pagescope_name, std::string>, std::map<uint64_t, uint64_t>> groups;
  table.for_each([&](const format::Holder& holder, const format::Held& held) {
    groups[{held.type, holder.path}][held.page] += held.count;
    unclaimed[held.type][held.page] -= held.count;
  });
  for (const auto& [type, pages] : unclaimed)
    for (const auto& [page, count] : pages)
      if (count) groups[{type, ""}][page] = count;

  std::vector<format::Blocker> blockers;
  for (const auto& [key, pages] : groups) {
    blockers.push_back({names.text(key.first), key.second, 0, pages.size()});
    for (const auto& page : pages) blockers.back().objects += page.second;
  }
  std::stable_sort(blockers.begin(), blockers.end(),
                   [](const auto& a, const auto& b) { return a.pages > b.pages; });
  blockers.resize(std::min(blockers.size(), kMostBlockers));
  return blockers;
}

}  // namespace

void begin_forecast() {
  pages_before = pages_in_use();
  pinned = new AddressSet;
  const Value tracepoint = rb_tracepoint_new(0, kEndOfMark, note_pins, nullptr);
  rb_gc_register_mark_object(tracepoint);
  rb_tracepoint_enable(tracepoint);
}

std::string finish_forecast() {
  const NoCollection no_collection;
  StringTable names;
  const NameOf name_of = [&](Value object) { return names.acquire(vm.type_name(object)); };
  Marked blocking;
  PinsByType pins;
  std::set<uint64_t> blocked_pages;
  for_each_object([&](Value object) {
    blocking.add(object);
    if (!pinned->contains(object)) {
      blocking.objects.erase(object);
      return;
    }
    ++pins[name_of(object)][vm.page_of(object)];
    blocked_pages.insert(vm.page_of(object));
  });
  format::Compaction forecast{pages_before, pages_in_use(), vm.page_size, blocked_pages.size(), {}};
  HolderTable table;
  trace_holders(blocking, name_of, table);
  forecast.blockers = blockers_of(table, std::move(pins), names);
  return format::encode(forecast);
}

}  // namespace pagescope::gc::ruby
