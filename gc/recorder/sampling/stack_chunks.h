// Writes the stacks of a store to captures: each stack once, whatever kind of sample refers to it.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "format/attribution.h"
#include "recorder/memory/address_map.h"
#include "recorder/output/capture_writer.h"
#include "recorder/sampling/frame_names.h"
#include "recorder/sampling/stack_store.h"

namespace pagescope::gc {

// The frames at a location: more than one if calls were inlined, and none for C code.
using FramesAt = std::vector<format::Frame>;
// It is asked about each location once.
using ResolveFrames = std::function<std::vector<FramesAt>(const FrameNames& names,
                                                          const std::vector<uint64_t>& locations)>;

class StackChunks {
 public:
  StackChunks(const StackStore& stacks, FrameNames& frames) : stacks_(stacks), frames_(frames) {}

  // Not in a pause. Returns how many stacks have then been written, or nothing if `offer` refused
  // some. `resolve` is for locations that are not packed frames, and may be null.
  std::optional<uint32_t> write_new(WrittenStacks& written, const ResolveFrames& resolve,
                                    const std::function<bool(const format::Stacks&)>& offer);
  bool has_lost_frames() const { return frames_.has_lost_names() || has_unresolved_; }

 private:
  void resolve_new(uint32_t end, const ResolveFrames& resolve);
  void keep_frames(const std::vector<uint64_t>& locations, const ResolveFrames& resolve);
  template <class Visit>
  void for_each_frame(uint32_t stack, Visit visit);

  const StackStore& stacks_;
  FrameNames& frames_;
  std::mutex mutex_;
  // For locations that are not frames yet: where in `resolved_` the frames of each start. A 0 ends
  // them.
  AddressMap<uint32_t> first_resolved_;
  std::vector<uint64_t> resolved_{0};
  uint32_t resolved_stacks_ = 1;
  std::atomic<bool> has_unresolved_ = false;
};

}  // namespace pagescope::gc
