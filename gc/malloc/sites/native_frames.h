// Turns addresses in C code into functions and lines. The probe does that, outside this process.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "format/attribution.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc {

// No address has this bit, and every packed frame has a higher one.
constexpr unsigned kNativeBit = 48;
constexpr uint64_t native_location(uint64_t call) { return call | uint64_t{1} << kNativeBit; }
constexpr bool is_native(uint64_t location) { return location >> kNativeBit == 1; }
constexpr uint64_t call_at(uint64_t location) {
  return is_native(location) ? location ^ native_location(0) : location;
}

// Fills in the frames of calls in one file. Beside a runtime, the user's code is in the runtime's
// own language, and then `may_be_users` is false. Not in a pause.
void name_native_calls(const LoadedFile& file,
                       const std::map<uint64_t, std::vector<format::Frame>*>& by_offset,
                       bool may_be_users);

// Fills in the frames of those native locations that have none yet. Not in a pause.
void add_native_frames(const std::vector<uint64_t>& locations,
                       std::vector<std::vector<format::Frame>>& frames);

}  // namespace pagescope::gc
