#include "analysis/blame/stacks.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <string_view>
#include <utility>

#include "analysis/blame/sites.h"
#include "analysis/blame/survivors.h"
#include "analysis/blame/types.h"
#include "analysis/native/owners.h"

namespace pagescope {
namespace {

using Frames = std::vector<StackFrame>;

using Types = std::vector<TypeUsage>;

StackFrame named(std::string name) { return {std::move(name), {}, 0}; }

void add(std::vector<WeightedStack>& stacks, Frames frames, const std::string& type, Bytes bytes,
         uint64_t count, bool keeps_count = false) {
  if (!bytes && !keeps_count) return;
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
  Frames frames{{holder.root, "", 0, holder.root}};
  std::string_view rest = holder.path;
  rest.remove_prefix(std::min(holder.root.size(), rest.size()));
  while (!rest.empty()) {
    const std::string_view step = rest.substr(0, length_of_step(rest));
    frames.push_back({std::string(step.substr(step.rfind(", ", 0) == 0 ? 2 : 0)), "", 0,
                      frames.back().holder + std::string(step)});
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

std::vector<WeightedStack> garbage_stacks(const Types& types) {
  std::vector<WeightedStack> stacks;
  for (const TypeUsage& type : types) add(stacks, {}, type.name, type.garbage_bytes, type.garbage);
  return stacks;
}

std::vector<WeightedStack> holder_stacks(const Types& types, Measure measure) {
  std::vector<WeightedStack> stacks;
  for (const TypeUsage& type : types) {
    if (type.holders.empty()) add(stacks, {}, type.name, bytes_of(type, measure), type.live);
    for (const HolderUsage& holder : type.holders)
      add(stacks, frames_of(holder), type.name, bytes_of(holder, measure), holder.live);
  }
  return stacks;
}

std::vector<WeightedStack> site_stacks(const Snapshot& snapshot, const Types& types,
                                       Measure measure) {
  const SurvivorsByStack survivors = survivors_of(snapshot);
  // Estimates can leave objects with no bytes, and those must still add up.
  const bool counts_all = measure == Measure::live;
  std::vector<WeightedStack> stacks;
  for (const TypeUsage& type : types) {
    Bytes rest = bytes_of(type, measure);
    uint64_t others = type.live;
    for (auto entry = survivors.lower_bound({type.id, StackId{}});
         entry != survivors.end() && entry->first.first == type.id; ++entry) {
      const Usage& usage = entry->second;
      add(stacks, frames_of(*snapshot.samples, entry->first.second), type.name,
          bytes_of(usage, measure), usage.live, counts_all && usage.live);
      rest -= bytes_of(usage, measure);
      others -= usage.live;
    }
    add(stacks, {named(kNotSampled)}, type.name, rest, others, counts_all && others);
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

std::vector<WeightedStack> unsorted_stacks(const Snapshot& snapshot, const Types& types,
                                           Measure measure, StackSource source) {
  if (measure == Measure::garbage) return garbage_stacks(types);
  if (measure == Measure::allocated) return allocated_stacks(snapshot);
  const bool by_site =
      source == StackSource::sites || (source == StackSource::automatic && snapshot.samples);
  if (measure == Measure::native) return native_stacks(snapshot, by_site);
  return by_site ? site_stacks(snapshot, types, measure) : holder_stacks(types, measure);
}

}  // namespace

const char* name_of(Measure measure) {
  static constexpr std::array kNames{"live", "garbage", "pinned", "allocated", "native"};
  return kNames.at(static_cast<size_t>(measure));
}

std::vector<WeightedStack> stacks_of(const Snapshot& snapshot, Measure measure,
                                     StackSource source) {
  return stacks_of(snapshot, usage_by_type(snapshot), measure, source);
}

std::vector<WeightedStack> stacks_of(const Snapshot& snapshot, const std::vector<TypeUsage>& types,
                                     Measure measure, StackSource source) {
  std::vector<WeightedStack> stacks = unsorted_stacks(snapshot, types, measure, source);
  std::stable_sort(
      stacks.begin(), stacks.end(),
      [](const WeightedStack& a, const WeightedStack& b) { return a.bytes > b.bytes; });
  return stacks;
}

}  // namespace pagescope
