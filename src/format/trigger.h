// Why a snapshot was taken. A capture holds its name, since the hooks accept any.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pagescope::format {

enum class Trigger : uint8_t { exit, peak, gc, signal, every, rss, api, attach, outside, other };

constexpr std::array kTriggerNames{"exit", "peak", "gc",     "signal",  "every",
                                   "rss",  "api",  "attach", "outside", "other"};

constexpr const char* name_of(Trigger trigger) {
  return kTriggerNames[static_cast<size_t>(trigger)];
}

constexpr Trigger trigger_named(std::string_view name) {
  for (size_t index = 0; index < kTriggerNames.size(); ++index)
    if (name == kTriggerNames[index]) return static_cast<Trigger>(index);
  return Trigger::other;
}

// Whether it is taken at one of the program's own collections, without anyone asking for it.
constexpr bool follows_collection(Trigger trigger) {
  return trigger == Trigger::gc || trigger == Trigger::peak;
}

}  // namespace pagescope::format
