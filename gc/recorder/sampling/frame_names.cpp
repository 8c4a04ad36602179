#include "recorder/sampling/frame_names.h"

#include <string>

#include "recorder/memory/budget.h"

namespace pagescope::gc {
namespace {

constexpr size_t kLongestText = 4096;

// From the lowest bit up: the line, the file, the function, and two flags.
constexpr unsigned kLineBits = 21;
constexpr unsigned kFunctionShift = kLineBits + InternTable::kIdBits;
constexpr uint64_t kIsUserCode = uint64_t{1} << (kFunctionShift + InternTable::kIdBits);
constexpr uint64_t kAlwaysSet = kIsUserCode << 1;
static_assert(kAlwaysSet == uint64_t{1} << 62);
constexpr uint64_t kLineMask = (1U << kLineBits) - 1;
constexpr uint64_t kIdMask = (1U << InternTable::kIdBits) - 1;

size_t room_for_texts() { return budget::for_detail() / 8; }

}  // namespace

bool FrameNames::is_filling_up() const { return texts_.bytes() > room_for_texts() / 2; }

uint64_t FrameNames::pack(std::string_view function, std::string_view file, uint32_t line,
                          bool is_user_code) noexcept {
  const auto id_of = [&](std::string_view text, size_t most_bytes) -> uint64_t {
    const uint32_t id = texts_.add(text.substr(0, kLongestText), most_bytes);
    if (!id) has_lost_names_ = true;
    return id;
  };
  // A file and a line say more than a function's name, so files get the last of the room.
  const size_t room = room_for_texts();
  return kAlwaysSet | (is_user_code ? kIsUserCode : 0) |
         id_of(function, room / 4 * 3) << kFunctionShift | id_of(file, room) << kLineBits |
         (line <= kLineMask ? line : 0);
}

// A library and a package are kept with the file, each after a byte that no path has.
uint64_t FrameNames::pack(const format::Frame& frame) {
  std::string place = frame.file + '\0' + frame.library + '\0' + frame.package;
  place.erase(place.find_last_not_of('\0') + 1);
  return pack(frame.function, place, frame.line, frame.is_user_code);
}

uint64_t FrameNames::at_line(uint64_t packed, uint32_t line) noexcept {
  packed &= ~kLineMask;
  return line && line <= kLineMask ? packed | line : packed & ~kIsUserCode;
}

format::Frame FrameNames::frame(uint64_t packed) const {
  std::string_view place = texts_[packed >> kLineBits & kIdMask];
  const auto take = [&] {
    const std::string_view part = place.substr(0, place.find('\0'));
    place.remove_prefix(std::min(place.size(), part.size() + 1));
    return std::string(part);
  };
  return {std::string(texts_[packed >> kFunctionShift & kIdMask]),
          take(),
          static_cast<uint32_t>(packed & kLineMask),
          (packed & kIsUserCode) != 0,
          take(),
          take()};
}

}  // namespace pagescope::gc
