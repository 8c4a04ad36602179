#include "julia/heap/native_offers.h"

#include "julia/heap/large_objects.h"
#include "julia/heap/memory_ledger.h"

namespace pagescope::gc::julia {
namespace {

constexpr uint64_t kPage = 4096;
constexpr uint64_t kLargestArrayHeader = 128;  // before 1.11, inline data starts within this

}  // namespace

NativeOffers::NativeOffers(const Runtime& julia, SnapshotWriter& snapshot)
    : julia_(julia), snapshot_(snapshot), offers_(*snapshot.offers()) {
  for_each_awaiting_finalizer(
      julia, [&](Address object) { has_any_awaiting_ |= awaiting_finalizer_.insert(object); });
  for_each_emptied_array(julia,
                         [&](const LargeObject& data) { offers_.add_data(data.start, false); });
}

void NativeOffers::add_array(Address object, const TypeInfo& type, Claim claim, Range data,
                             bool is_foreign) {
  if (!data.start || !data.size()) return;
  if (is_foreign)
    offers_.add_stretch(type.name, claim, object, data);
  else if (type.has_raw_pointers)
    offers_.add_words(type.name, claim, object, data);
}

void NativeOffers::add(Address object, const TypeInfo& type) {
  const bool is_dead = has_any_awaiting_ && awaiting_finalizer_.contains(object);
  const Claim claim = is_dead ? Claim::finalizable : Claim::object;
  const Address layout = julia_.type.layout(julia_.type_of(object));
  if (!type.has_elements) {
    // A boxed Ptr is more likely a passing copy than the memory's owner, so it gets a weak claim.
    const bool is_box = julia_.type.name(julia_.type_of(object)) == julia_.builtin.pointer_name;
    offers_.add_words(type.name, is_box ? Claim::cleaner : claim, object,
                      {object, object + julia_.type.size(layout)});
  } else if (julia_.array.memory) {
    const Address after_fields = object + 2 * sizeof(Address);
    const Address data = julia_.memory.data(object);
    add_array(object, type, claim,
              {data, data + julia_.memory.length(object) * julia_.type.size(layout)},
              data != after_fields && !load(after_fields));
  } else {
    const auto& array = julia_.array;
    const Address data = array.data(object);
    const uint64_t skipped = array.dimensions(object) == 1 ? array.offset(object) : 0;
    const Address first = data - skipped * array.element_size(object);
    add_array(object, type, claim, {data, data + array.length(object) * array.element_size(object)},
              array.how(object) == 0 && first - object > kLargestArrayHeader);
  }
}

// Symbols form a tree: each starts with its two children, and ends with its text.
void NativeOffers::add_symbols() {
  if (!julia_.call.first_symbol) return;
  AddressSet pages;  // by their numbers, times 8
  for (std::vector<Address> waiting{julia_.call.first_symbol()}; !waiting.empty();) {
    const Address symbol = waiting.back();
    waiting.pop_back();
    if (!symbol) continue;
    pages.insert(symbol / kPage * 8);
    for (const Address child : words_at(symbol, 2)) waiting.push_back(child);
  }
  const pagescope_name name = snapshot_.intern("Symbol");
  pages.for_each([&](uint64_t key) {
    offers_.add_stretch(name, Claim::symbols, 0, {key / 8 * kPage, (key / 8 + 1) * kPage});
  });
}

}  // namespace pagescope::gc::julia
