// What packing some survivors together would free.
#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "model/snapshot.h"

namespace pagescope {

class Packing {
 public:
  // A page on which nothing lives but the survivors in question.
  void add(const Page& page);
  void add(const Packing& other);
  Bytes reclaimable_bytes() const;

 private:
  struct AlikePages {
    uint64_t count = 0;
    Bytes live_bytes = 0;
    Bytes least_capacity = UINT64_MAX;
  };
  std::map<std::tuple<uint32_t, uint32_t, Bytes>, AlikePages> by_shape_;  // heap, slot size, length
};

}  // namespace pagescope
