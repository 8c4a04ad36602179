#include "recorder/marking/address_set.h"

#include "recorder/memory/budget.h"

namespace pagescope::gc {

uint64_t& AddressSet::Cursor::move_to(uint64_t address) {
  uint64_t& word = set_->word_of(address);
  number_ = address / kTableBytes;
  table_ = set_->tables_[table_of(address)];
  return word;
}

uint64_t* AddressSet::words_by_age(size_t age) const {
  return reinterpret_cast<uint64_t*>(blocks_[age / kSpansPerBlock]->data() +
                                     age % kSpansPerBlock * kBitmapBytes);
}

uint64_t* AddressSet::add_span(uint64_t address) {
  constexpr size_t kPageBytes = 4096, kPerPage = kPageBytes / sizeof(Entry);
  const std::lock_guard lock(mutex_);
  Reservation& memory =
      table_memory_.try_emplace(table_of(address), kTableBytes / kSpanBytes * sizeof(Entry))
          .first->second;
  auto* const table = reinterpret_cast<Entry*>(memory.data());
  if (!tables_[table_of(address)].exchange(table)) memory.charge(kPageBytes);  // for the top one
  Entry& entry = table[entry_of(address)];
  if (entry) return entry;  // another thread was first

  const Entry* const page = table + entry_of(address) / kPerPage * kPerPage;
  if (std::all_of(page, page + kPerPage, [](const Entry& each) { return !each; }))
    memory.charge(kPageBytes);
  const size_t age = starts_.size();
  if (age / kSpansPerBlock == blocks_.size())
    blocks_.push_back(std::make_unique<Reservation>(kBitmapBytes * kSpansPerBlock));
  starts_.push_back(address - address % kSpanBytes);
  blocks_.back()->charge(kBitmapBytes);
  budget::in_bitmaps += kBitmapBytes;
  ++span_count_;
  // If a read came first, the kernel would map its page of zeros, and then have to replace that.
  *words_by_age(age) = 0;
  return entry = words_by_age(age);
}

void AddressSet::drop_last_block() {
  budget::in_bitmaps -= blocks_.back()->charged();
  blocks_.pop_back();
}

void AddressSet::clear() {
  while (!blocks_.empty()) drop_last_block();
  for (const auto& [number, memory] : table_memory_) tables_[number] = nullptr;
  table_memory_.clear();
  starts_ = std::vector<uint64_t>();
  span_count_ = 0;
}

}  // namespace pagescope::gc
