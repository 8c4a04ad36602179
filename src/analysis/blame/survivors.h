// What the samples say that each stack has left alive. Tables and flame graphs both start here, so
// they show one figure for a line.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "analysis/blame/usage.h"

namespace pagescope {

using SurvivorsByStack = std::map<std::pair<TypeId, StackId>, Usage>;

// A type's exact totals are known, so its stacks are scaled to add up to them. The exception is
// a type whose samples fall short by more than chance explains: the rest predates the sampling.
// With `branches`, it has only what is held at one of those, scaled as its type is.
SurvivorsByStack survivors_of(const Snapshot& snapshot,
                              const std::vector<bool>* branches = nullptr);

}  // namespace pagescope
