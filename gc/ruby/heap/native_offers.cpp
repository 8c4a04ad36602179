#include "ruby/heap/native_offers.h"

#include <algorithm>
#include <array>

#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc::ruby {
namespace {

constexpr size_t kFirstField = 2;  // after the flags and the class

// Further words of the slot may be left over from an earlier object.
size_t last_pointer_of(Value object) {
  constexpr size_t kEndOfTable = 9;
  if (kind_of(object) != kHash) return kFirstField + 1;
  return flags_of(object) & user_flag(3) ? kEndOfTable : kFirstField;  // ST_TABLE
}

// A page starts with a pointer to its record, which points back to it.
bool is_page(uint64_t page, const OwnAddressSpace& memory) {
  const auto record =
      memory.read<std::array<uint64_t, 10>>(memory.read<uint64_t>(page).value_or(0));
  return record && std::any_of(record->begin(), record->end(),
                               [&](uint64_t word) { return word - page < 1024; });
}

}  // namespace

void offer_blocks_of(Value object, uint64_t slot_size, bool is_live, TypeNames& names,
                     Offers& offers) {
  const Kind kind = kind_of(object);
  if (may_have_data(object)) {
    if (kind == kString || kind == kArray) return offers.add_data(data_address_of(object), is_live);
    const size_t last = std::min(last_pointer_of(object), slot_size / 8 - 1);
    for (size_t index = kFirstField; index <= last; ++index)
      if (word_of(object, index) % 8 == 0) offers.add_data(word_of(object, index), is_live);
    return;
  }
  const bool is_wrapper = kind == kData || kind == kFile || kind == kZombie;
  if (!is_wrapper && kind != kClass && kind != kModule && kind != kIncludedClass &&
      kind != kImemo && kind != kRegexp && kind != kMatch && kind != kSymbol)
    return;
  const Claim claim = !is_live                 ? (is_wrapper ? Claim::finalizable : Claim::garbage)
                      : vm.is_bytecode(object) ? Claim::code
                                               : Claim::object;
  offers.add_words(names.of(object), claim, object, {object + 8, object + slot_size});
}

void claim_empty_pages(size_t count, Ledger& ledger) {
  const OwnAddressSpace memory;
  Residency& residency = ledger.residency();
  for (const Mapping& mapping : residency.mappings()) {
    if (mapping.kind != Mapping::Kind::anonymous) continue;
    for (const Range range : count ? residency.unclaimed_in(mapping) : std::vector<Range>()) {
      for (uint64_t page = vm.page_of(range.start + vm.page_size - 1);
           count && page + vm.page_size <= range.end; page += vm.page_size) {
        if (!residency.resident_in({page, page + 1}) || !is_page(page, memory)) continue;
        ledger.claim(format::part::kFreePages, {page, page + vm.page_size});
        --count;
      }
    }
  }
  ledger.estimate(format::part::kFreePages, count * vm.page_size);
}

}  // namespace pagescope::gc::ruby
