#include "recorder/time/generation.h"

#include <map>

#include "format/message.h"
#include "malloc/sites/native_frames.h"

namespace pagescope::gc {
namespace {

std::vector<FramesAt> frames_at(StackReader& reader, const CodeFiles& files,
                                const FrameNames& names, const std::vector<uint64_t>& locations) {
  std::vector<FramesAt> frames(locations.size());
  std::map<uint32_t, std::vector<size_t>> by_file;
  for (size_t i = 0; i < locations.size(); ++i)
    by_file[CodeFiles::number_in(locations[i])].push_back(i);
  for (const auto& [number, indices] : by_file) {
    const LoadedFile file = files.file(number);
    std::vector<uint64_t> wanted;
    for (const size_t i : indices)
      wanted.push_back(number ? CodeFiles::address_in(locations[i]) : locations[i]);
    if (!number || reader.is_program_file(file.path)) {
      std::vector<FramesAt> found = reader.frames_at(names, wanted);
      for (size_t i = 0; i < indices.size(); ++i) frames[indices[i]] = std::move(found[i]);
      continue;
    }
    std::map<uint64_t, FramesAt*> by_offset;
    for (size_t i = 0; i < indices.size(); ++i)
      by_offset[wanted[i] - file.base] = &frames[indices[i]];
    name_native_calls(file, by_offset, reader.is_for_c());
  }
  return frames;
}

}  // namespace

StackId Generation::keep(StackReading& stack) noexcept {
  if (stack.depth == stack.locations.size())
    stack.locations.back() = names.pack("(outer calls left out)", "", 0, false);
  return stacks_.add(stack.locations.data(), stack.depth);
}

bool Generation::add(const RawSample& sample) noexcept {
  uint64_t place = added_;
  do {
    if (place - drained_ >= ring_.size()) return false;
  } while (!added_.compare_exchange_weak(place, place + 1));
  Slot& slot = ring_[place % ring_.size()];
  slot.sample = sample;
  slot.is_full = true;
  return true;
}

void Generation::drain(const std::function<void(const RawSample&)>& take) {
  for (Slot* slot = nullptr; (slot = &ring_[drained_ % ring_.size()])->is_full; ++drained_) {
    slot->is_full = false;
    take(slot->sample);
  }
}

bool Generation::is_filling_up(uint64_t most_bytes) const {
  return stacks_.is_filling_up() || names.is_filling_up() || written_bytes_ > most_bytes;
}

void Generation::write_stacks(CaptureWriter& capture, StackReader& reader, const CodeFiles& files) {
  const auto resolve = [&](const FrameNames& known, const std::vector<uint64_t>& locations) {
    return frames_at(reader, files, known, locations);
  };
  chunks_.write_new(written_, resolve, [&](const format::Stacks& stacks) {
    std::string payload = format::encode(format::TimeStacks{number, stacks});
    written_bytes_ += payload.size();
    return capture.offer(format::ChunkKind::time_stacks, 0, std::move(payload));
  });
}

}  // namespace pagescope::gc
