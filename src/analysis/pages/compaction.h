// What follows from a forecast of compaction.
#pragma once

#include <algorithm>

#include "format/compaction.h"

namespace pagescope {

inline uint64_t freed_pages(const format::Compaction& forecast) {
  return forecast.pages_before - std::min(forecast.pages_before, forecast.pages_after);
}

inline uint64_t freed_bytes(const format::Compaction& forecast) {
  return freed_pages(forecast) * forecast.page_bytes;
}

// Whether it frees under a quarter of the pages.
inline bool frees_little(const format::Compaction& forecast) {
  return freed_pages(forecast) * 4 < forecast.pages_before;
}

}  // namespace pagescope
