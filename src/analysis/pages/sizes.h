// Live objects by their size.
#pragma once

#include <array>
#include <vector>

#include "analysis/blame/selection.h"
#include "analysis/blame/usage.h"

namespace pagescope {

struct SizeUsage : Usage {
  enum class Kind : uint8_t { slot, unslotted, big_object, array_data };

  Kind kind = Kind::slot;
  // A slot's size. Big objects and data are grouped by the power of two that they do not exceed.
  // 0 on pages whose objects have sizes of their own.
  Bytes size = 0;
};

inline const char* name_of(SizeUsage::Kind kind) {
  constexpr std::array kNames{"slot", "unslotted", "big_object", "array_data"};
  return kNames.at(static_cast<size_t>(kind));
}

// In order of kind, then of size.
std::vector<SizeUsage> usage_by_size(const Snapshot& snapshot, const Selection& selection = {});

}  // namespace pagescope
