// A snapshot as weighted stacks, which is what flame graphs and profile viewers draw.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/blame/types.h"
#include "model/snapshot.h"

namespace pagescope {

enum class Measure : uint8_t { live, garbage, pinned, allocated, native };
// `automatic` is sites where they were recorded, and holders otherwise.
enum class StackSource : uint8_t { automatic, sites, holders };

constexpr const char* kNotSampled = "(not sampled)";

// Only a site's frames have a file and a line.
struct StackFrame {
  std::string name;
  std::string file;
  uint32_t line = 0;
  std::string holder{};  // for a step of a holder: its path up to here
};

struct WeightedStack {
  std::vector<StackFrame> frames;  // outermost first; the last is the type
  Bytes bytes = 0;
  uint64_t count = 0;
};

const char* name_of(Measure measure);

// The stacks that have bytes, those with the most first. For live, garbage and pinned, a type's
// stacks add up to its figure in the report: sampled sites are scaled to it, and what no sample
// stands for is under kNotSampled. Garbage, and holders that were not traced, give the type alone.
// Allocated bytes are always by site, and there are none without samples. Native bytes are those
// outside the heap, and have an owner in place of a type.
std::vector<WeightedStack> stacks_of(const Snapshot& snapshot, Measure measure,
                                     StackSource source = StackSource::automatic);
// For a caller that has usage_by_type(snapshot) already.
std::vector<WeightedStack> stacks_of(const Snapshot& snapshot, const std::vector<TypeUsage>& types,
                                     Measure measure, StackSource source);

}  // namespace pagescope
