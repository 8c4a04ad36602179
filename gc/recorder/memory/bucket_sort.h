// A rough sort, in place and in linear time.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace pagescope::gc {

constexpr unsigned kBucketBits = 14;

// Orders the words by the low kBucketBits of number_of(word). Returns where each bucket ends.
template <class Number>
std::vector<uint32_t> sort_into_buckets(uint64_t* words, size_t count, Number number_of) {
  constexpr size_t kBuckets = size_t{1} << kBucketBits;
  std::vector<uint32_t> ends(kBuckets), unfilled(kBuckets);
  for (size_t i = 0; i < count; ++i) ++ends[number_of(words[i]) % kBuckets];
  std::exclusive_scan(ends.begin(), ends.end(), unfilled.begin(), 0U);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  // Each swap puts one word in its bucket, and none has to wait for the one before it.
  while (unfilled != ends)
    for (size_t bucket = 0; bucket < kBuckets; ++bucket)
      for (size_t i = unfilled[bucket]; i < ends[bucket]; ++i)
        std::swap(words[i], words[unfilled[number_of(words[i]) % kBuckets]++]);
  return ends;
}

}  // namespace pagescope::gc
