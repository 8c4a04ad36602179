#include "recorder/memory/intern_table.h"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace pagescope::gc {
namespace {

constexpr size_t kUnit = 8;  // an id counts these, from 1
constexpr size_t kMostBytes = (kUnit << InternTable::kIdBits) - kUnit;
constexpr size_t kBuckets = 1U << 15;
constexpr size_t kBucketBytes = kBuckets * sizeof(uint32_t);

}  // namespace

InternTable::InternTable() : memory_(kBucketBytes + kMostBytes) { memory_.charge(kBucketBytes); }

InternTable::Record& InternTable::record(uint32_t id) const {
  return *reinterpret_cast<Record*>(memory_.data() + kBucketBytes + (id - 1) * kUnit);
}

std::string_view InternTable::operator[](uint32_t id) const {
  if (!id) return {};
  return {reinterpret_cast<const char*>(&record(id) + 1), record(id).size};
}

uint32_t InternTable::add(std::string_view bytes, size_t most_bytes) noexcept {
  auto* buckets = reinterpret_cast<std::atomic<uint32_t>*>(memory_.data());
  std::atomic<uint32_t>& bucket = buckets[XXH64(bytes.data(), bytes.size(), 0) % kBuckets];
  const size_t size = (sizeof(Record) + bytes.size() + kUnit - 1) / kUnit * kUnit;
  uint32_t added = 0;
  for (uint32_t first = bucket;;) {
    for (uint32_t id = first; id; id = record(id).next)
      if ((*this)[id] == bytes) return id;
    if (!added) {
      size_t start = used_;
      do {
        if (start + size > std::min(most_bytes, kMostBytes)) return 0;
      } while (!used_.compare_exchange_weak(start, start + size));
      memory_.charge(size);
      added = start / kUnit + 1;
      record(added).size = bytes.size();
      bytes.copy(reinterpret_cast<char*>(&record(added) + 1), bytes.size());
    }
    record(added).next = first;
    if (bucket.compare_exchange_strong(first, added)) return added;
  }
}

}  // namespace pagescope::gc
