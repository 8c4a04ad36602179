#include "recorder/marking/sorted_batch.h"

namespace pagescope::gc {
namespace {

constexpr size_t kLeastRoom = 1024;
// Objects count as far apart from 2 MiB on.
constexpr uint64_t kFar = uint64_t{2} << (20 + MarkStack::Item::kNoteBits);

}  // namespace

void SortedBatch::add(uint64_t object, uint32_t note) {
  if (words_.size() == words_.capacity()) {
    if (words_.size() >= kLeastRoom) return close();
    words_.reserve(kLeastRoom);
  }
  words_.push_back(object << Item::kNoteBits | note);
}

bool SortedBatch::is_scattered() const {
  size_t jumps = 0;
  for (size_t i = 1; i < words_.size(); ++i) jumps += words_[i] - words_[i - 1] + kFar > 2 * kFar;
  return 2 * jumps > words_.size();
}

bool SortedBatch::make_room() {
  if (words_.capacity() < capacity_ && !budget::allows(capacity_ * sizeof(uint64_t))) return false;
  words_.reserve(capacity_);
  return true;
}

}  // namespace pagescope::gc
