#include "html/map_flames.h"

#include <fmt/core.h>

#include "analysis/blame/types.h"

namespace pagescope {
namespace {

constexpr size_t kMostStacks = 3000;

void write_stacks(Writer& json, const char* key, std::vector<WeightedStack> stacks,
                  FlameFrames& frames) {
  WeightedStack rest{{{kSmallerStacks, "", 0}}, 0, 0};
  for (; stacks.size() > kMostStacks; stacks.pop_back()) rest.bytes += stacks.back().bytes;
  if (rest.bytes) stacks.push_back(rest);
  json.Key(key);
  json.StartArray();
  for (const WeightedStack& stack : stacks) {
    std::vector<uint64_t> numbers{stack.bytes};
    for (const StackFrame& frame : stack.frames)
      numbers.push_back(
          frames.index_of(frame, frame.name != kSmallerStacks && &frame == &stack.frames.back()));
    write_numbers(json, numbers);
  }
  json.EndArray();
}

}  // namespace

uint64_t FlameFrames::index_of(const StackFrame& frame, bool is_type) {
  const std::string file = frame.file.substr(frame.file.rfind('/') + 1);
  const bool has_line = frame.line && !file.empty();
  const Frame shown{
      has_line ? fmt::format("{}:{} in {}", file, frame.line, frame.name) : frame.name,
      frame.holder, is_type, has_line};
  const auto [entry, is_new] = indices_.try_emplace(shown, frames_.size());
  if (is_new) frames_.push_back(shown);
  return entry->second;
}

void FlameFrames::write(Writer& json) const {
  json.Key("frames");
  json.StartArray();
  for (const Frame& frame : frames_) {
    object(json, [&] {
      const auto& [name, holder, is_type, is_site] = frame;
      field(json, "name", name);
      if (!holder.empty()) field(json, "holder", holder);
      if (is_type || is_site || !holder.empty())
        field(json, "kind", is_type ? "type" : is_site ? "site" : "holder");
    });
  }
  json.EndArray();
}

void write_flames(Writer& json, const Snapshot& snapshot) {
  const std::vector<TypeUsage> types = usage_by_type(snapshot);
  const bool has_owners = snapshot.native && !snapshot.native->owners.empty();
  FlameFrames frames;
  json.Key("flames");
  object(json, [&] {
    for (const Measure measure :
         {Measure::live, Measure::pinned, Measure::garbage, Measure::native}) {
      if (measure == Measure::native && !has_owners) continue;
      json.Key(name_of(measure));
      object(json, [&] {
        write_stacks(json, "holders", stacks_of(snapshot, types, measure, StackSource::holders),
                     frames);
        if (snapshot.samples && measure != Measure::garbage)
          write_stacks(json, "sites", stacks_of(snapshot, types, measure, StackSource::sites),
                       frames);
      });
    }
  });
  frames.write(json);
}

}  // namespace pagescope
