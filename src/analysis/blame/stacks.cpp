#include "analysis/blame/stacks.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <string_view>
#include <utility>

#include "analysis/blame/sites.h"
#include "analysis/blame/types.h"
#include "analysis/native/owners.h"
#include "analysis/pages/waste.h"

namespace pagescope {
namespace {

using Frames = std::vector<StackFrame>;

struct Estimate {
  double bytes = 0;
  double count = 0;
};

using Estimates = std::map<StackId, Estimate>;

// Splits a total in proportion to weights. Rounding is carried, so the parts add up exactly.
class Portions {
 public:
  Portions(uint64_t total, double all_weights) : total_(total), all_weights_(all_weights) {}

  uint64_t take(double weight) {
    if (weight <= 0) return 0;
    const uint64_t before = given_;
    served_ += weight;
    const uint64_t due = rounded(served_ / all_weights_ * static_cast<double>(total_));
    given_ = served_ >= all_weights_ ? total_ : std::min(due, total_);
    return given_ - before;
  }
  uint64_t given() const { return given_; }

 private:
  uint64_t total_;
  double all_weights_;
  double served_ = 0;
  uint64_t given_ = 0;
};

StackFrame named(std::string name) { return {std::move(name), {}, 0}; }

void add(std::vector<WeightedStack>& stacks, Frames frames, const std::string& type, Bytes bytes,
         uint64_t count) {
  if (!bytes) return;
  frames.push_back(named(type));
  stacks.push_back({std::move(frames), bytes, count});
}

Bytes bytes_of(const Usage& usage, Measure measure) {
  return measure == Measure::pinned ? usage.pinned_bytes : usage.live_bytes;
}

// A step is a field, an index, or a task's local, which goes by its type: ", local Main.Row{T}".
// Only the capital tells a dot in that type's name from the dot of a field.
size_t length_of_step(std::string_view path) {
  const bool is_local = path.front() == ',';
  int depth = 0;
  for (size_t at = 1; at + 1 < path.size(); ++at) {
    depth += (path[at] == '{') - (path[at] == '}');
    const bool in_type = is_local && std::isupper(static_cast<unsigned char>(path[at + 1]));
    if (depth == 0 && (path[at] == '[' || (path[at] == '.' && !in_type))) return at;
  }
  return path.size();
}

// Main.CACHE.keys[] is Main.CACHE, then .keys, then [].
template <class Holder>
Frames frames_of(const Holder& holder) {
  Frames frames{named(holder.root)};
  std::string_view rest = holder.path;
  rest.remove_prefix(std::min(holder.root.size(), rest.size()));
  while (!rest.empty()) {
    const std::string_view step = rest.substr(0, length_of_step(rest));
    frames.push_back(named(std::string(step.substr(step.rfind(", ", 0) == 0 ? 2 : 0))));
    rest.remove_prefix(step.size());
  }
  return frames;
}

Frames frames_of(const Samples& samples, StackId stack) {
  Frames frames;
  for (const uint32_t index : samples.stacks[index_of(stack)].frames) {
    const format::Frame& frame = samples.frames[index];
    frames.push_back(
        {frame.function.empty() ? frame.library : frame.function, frame.file, frame.line});
  }
  std::reverse(frames.begin(), frames.end());
  return frames;
}

std::vector<WeightedStack> garbage_stacks(const Snapshot& snapshot) {
  std::vector<WeightedStack> stacks;
  for (const TypeUsage& type : usage_by_type(snapshot))
    add(stacks, {}, type.name, type.garbage_bytes, type.garbage);
  return stacks;
}

std::vector<WeightedStack> holder_stacks(const Snapshot& snapshot, Measure measure) {
  std::vector<WeightedStack> stacks;
  for (const TypeUsage& type : usage_by_type(snapshot)) {
    if (type.holders.empty()) add(stacks, {}, type.name, bytes_of(type, measure), type.live);
    for (const HolderUsage& holder : type.holders)
      add(stacks, frames_of(holder), type.name, bytes_of(holder, measure), holder.live);
  }
  return stacks;
}

// By TypeId.
std::vector<Estimates> estimate_survivors(const Snapshot& snapshot, Measure measure) {
  std::vector<Estimates> types(snapshot.types.names().size());
  for (const Page& page : snapshot.pages) {
    const double waste_per_object = static_cast<double>(waste_of(page)) / std::max(page.live, 1U);
    for (const SampledShare& share : page.sampled) {
      Estimate& estimate = types[index_of(share.type)][share.stack];
      estimate.bytes += measure == Measure::pinned ? share.count * waste_per_object : share.bytes;
      estimate.count += share.count;
    }
  }
  return types;
}

std::vector<WeightedStack> site_stacks(const Snapshot& snapshot, Measure measure) {
  const std::vector<Estimates> estimates = estimate_survivors(snapshot, measure);
  const bool all_sampled = snapshot.samples && snapshot.samples->rate == 1;
  std::vector<WeightedStack> stacks;
  for (const TypeUsage& type : usage_by_type(snapshot)) {
    const Estimates& sites = estimates[index_of(type.id)];
    Estimate sum;
    for (const auto& [stack, site] : sites) sum = {sum.bytes + site.bytes, sum.count + site.count};
    // If every allocation was sampled, the missing objects are older than the sampling.
    const bool has_older = all_sampled && rounded(sum.count) < type.live;
    const Bytes exact = bytes_of(type, measure);
    Portions bytes(has_older ? std::min(exact, rounded(sum.bytes)) : exact, sum.bytes);
    // A sample of an array's data has no count, and a type may have no other samples.
    const auto weight = sum.count > 0 ? &Estimate::count : &Estimate::bytes;
    Portions count(has_older ? rounded(sum.count) : type.live, sum.*weight);
    for (const auto& [stack, site] : sites)
      add(stacks, frames_of(*snapshot.samples, stack), type.name, bytes.take(site.bytes),
          count.take(site.*weight));
    add(stacks, {named(kNotSampled)}, type.name, exact - bytes.given(), type.live - count.given());
  }
  return stacks;
}

std::vector<WeightedStack> allocated_stacks(const Snapshot& snapshot) {
  std::vector<WeightedStack> stacks;
  if (!snapshot.samples) return stacks;
  for (const SampledShare& share : snapshot.samples->allocated)
    add(stacks, frames_of(*snapshot.samples, share.stack),
        snapshot.types.names()[index_of(share.type)], rounded(share.bytes), rounded(share.count));
  return stacks;
}

std::vector<WeightedStack> native_stacks(const Snapshot& snapshot, bool by_site) {
  std::vector<WeightedStack> stacks;
  for (const OwnerUsage& owner : outside_heap(native_usage_of(snapshot))) {
    double sampled = 0;
    for (const auto& [stack, weight] : owner.stacks) sampled += static_cast<double>(weight);
    const auto all = static_cast<double>(owner.blocks.resident);
    Portions bytes(owner.blocks.resident, by_site ? sampled : all);
    Portions count(owner.blocks.count, by_site ? sampled : all);
    const auto add_part = [&](Frames frames, Bytes weight) {
      const auto part = static_cast<double>(weight);
      add(stacks, std::move(frames), label_of(owner), bytes.take(part), count.take(part));
    };
    if (by_site)
      for (const auto& [stack, weight] : owner.stacks)
        add_part(frames_of(*snapshot.samples, stack), weight);
    else if (owner.is_of_objects())
      for (const NativeHolder& holder : owner.holders) add_part(frames_of(holder), holder.bytes);
    add(stacks, by_site ? Frames{named(kNotSampled)} : Frames(), label_of(owner),
        owner.blocks.resident - bytes.given(), owner.blocks.count - count.given());
  }
  return stacks;
}

std::vector<WeightedStack> unsorted_stacks(const Snapshot& snapshot, Measure measure,
                                           StackSource source) {
  if (measure == Measure::garbage) return garbage_stacks(snapshot);
  if (measure == Measure::allocated) return allocated_stacks(snapshot);
  const bool by_site =
      source == StackSource::sites || (source == StackSource::automatic && snapshot.samples);
  if (measure == Measure::native) return native_stacks(snapshot, by_site);
  return by_site ? site_stacks(snapshot, measure) : holder_stacks(snapshot, measure);
}

}  // namespace

const char* name_of(Measure measure) {
  static constexpr std::array kNames{"live", "garbage", "pinned", "allocated", "native"};
  return kNames.at(static_cast<size_t>(measure));
}

std::vector<WeightedStack> stacks_of(const Snapshot& snapshot, Measure measure,
                                     StackSource source) {
  std::vector<WeightedStack> stacks = unsorted_stacks(snapshot, measure, source);
  std::stable_sort(
      stacks.begin(), stacks.end(),
      [](const WeightedStack& a, const WeightedStack& b) { return a.bytes > b.bytes; });
  return stacks;
}

}  // namespace pagescope
