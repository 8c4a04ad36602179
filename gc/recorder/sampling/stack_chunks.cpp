#include "recorder/sampling/stack_chunks.h"

#include "malloc/sites/native_frames.h"
#include "recorder/memory/budget.h"

namespace pagescope::gc {
namespace {

constexpr size_t kLocationsAtOnce = 4096;
constexpr size_t kChunkBytes = 384U << 10;

}  // namespace

void StackChunks::keep_frames(const std::vector<uint64_t>& locations,
                              const ResolveFrames& resolve) {
  if (locations.empty()) return;
  std::vector<FramesAt> found =
      resolve ? resolve(frames_, locations) : std::vector<FramesAt>(locations.size());
  add_native_frames(locations, found);
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].empty()) continue;
    first_resolved_[locations[i]] = resolved_.size();
    for (const format::Frame& frame : found[i]) resolved_.push_back(frames_.pack(frame));
    resolved_.push_back(0);
  }
}

void StackChunks::resolve_new(uint32_t end, const ResolveFrames& resolve) {
  const size_t most_locations = budget::for_detail() / 400;
  std::vector<uint64_t> wanted;
  DeepLocations locations;
  for (; resolved_stacks_ < end; ++resolved_stacks_) {
    for (size_t i = stacks_.read(static_cast<StackId>(resolved_stacks_), locations); i--;) {
      if (FrameNames::is_packed(locations[i]) || first_resolved_.find(locations[i])) continue;
      if (first_resolved_.size() >= most_locations) {
        has_unresolved_ = true;
        continue;
      }
      first_resolved_[locations[i]] = 0;
      wanted.push_back(locations[i]);
    }
    if (wanted.size() >= kLocationsAtOnce) keep_frames(std::exchange(wanted, {}), resolve);
  }
  keep_frames(wanted, resolve);
}

template <class Visit>
void StackChunks::for_each_frame(uint32_t stack, Visit visit) {
  DeepLocations locations;
  const size_t count = stacks_.read(static_cast<StackId>(stack), locations);
  for (size_t i = 0; i < count; ++i) {
    if (FrameNames::is_packed(locations[i])) {
      visit(locations[i]);
    } else if (const uint32_t* first = first_resolved_.find(locations[i])) {
      for (size_t next = *first; resolved_[next]; ++next) visit(resolved_[next]);
    }
  }
}

std::optional<uint32_t> StackChunks::write_new(
    WrittenStacks& written, const ResolveFrames& resolve,
    const std::function<bool(const format::Stacks&)>& offer) {
  const std::lock_guard lock(mutex_);
  const uint32_t end = stacks_.end();
  resolve_new(end, resolve);

  while (written.stacks < end) {
    format::Stacks record{written.frames, written.stacks, {}, {}};
    size_t bytes = 0;
    for (uint32_t id = written.stacks; id < end && bytes < kChunkBytes; ++id) {
      format::Stack& stack = record.stacks.emplace_back();
      for_each_frame(id, [&](uint64_t packed) {
        if (!written.frame_numbers.find(packed)) {
          written.frame_numbers.remember(packed) = written.frames + record.frames.size();
          const format::Frame& frame = record.frames.emplace_back(frames_.frame(packed));
          bytes += sizeof frame + frame.function.size() + frame.file.size() + frame.library.size();
        }
        stack.frames.push_back(written.frame_numbers[packed]);
      });
      bytes += sizeof stack + stack.frames.capacity() * sizeof(uint32_t);
    }
    if (!offer(record)) {
      written.frame_numbers.clear();  // some are of frames that were just dropped
      return std::nullopt;
    }
    written.frames += record.frames.size();
    written.stacks += record.stacks.size();
  }
  return end;
}

}  // namespace pagescope::gc
