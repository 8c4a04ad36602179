#include "malloc/sites/block_samples.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "recorder/sampling/random.h"

namespace pagescope::gc {

void BlockSamples::add(uint64_t address, Block block) noexcept {
  Bucket& bucket = bucket_of(address);
  const auto put = [&](size_t way, uint64_t in_place_of) {
    if (in_place_of == kBeingWritten ||
        !bucket.addresses[way].compare_exchange_strong(in_place_of, kBeingWritten))
      return false;
    bucket.blocks[way] = block;
    bucket.addresses[way] = address;
    return true;
  };
  forget(address);  // the last block here may have been freed in a way that we do not see
  for (size_t way = 0; way < kWays; ++way)
    if (!bucket.addresses[way] && put(way, 0)) return;

  // Each of the two lightest stays with a chance in proportion to its bytes, so sums stay unbiased.
  was_downsampled_ = true;
  const auto at = [&](size_t way) -> Block& { return way < kWays ? bucket.blocks[way] : block; };
  std::array<size_t, kWays + 1> ways;
  std::iota(ways.begin(), ways.end(), 0);
  std::partial_sort(ways.begin(), ways.begin() + 2, ways.end(),
                    [&](size_t a, size_t b) { return at(a).bytes < at(b).bytes; });
  size_t goes = ways[0];
  size_t stays = ways[1];
  if (when_full_ == WhenFull::merge) {
    const float both = at(stays).bytes + at(goes).bytes;
    if (uniform_from(random_ += kRandomStep) * both > at(stays).bytes) std::swap(stays, goes);
    at(stays).bytes = both;
  }
  if (goes < kWays) put(goes, bucket.addresses[goes]);
}

void BlockSamples::clear() noexcept {
  std::fill_n(memory_.data(), kBuckets * sizeof(Bucket), 0);
  was_downsampled_ = false;
}

std::optional<BlockSamples::Block> BlockSamples::find(uint64_t address) const noexcept {
  const Bucket& bucket = bucket_of(address);
  for (size_t way = 0; way < kWays && address; ++way)
    if (bucket.addresses[way] == address) return bucket.blocks[way];
  return std::nullopt;
}

}  // namespace pagescope::gc
