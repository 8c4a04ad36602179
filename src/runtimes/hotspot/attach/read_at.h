#pragma once

#include <cstdint>
#include <istream>
#include <string>

namespace pagescope::hotspot {

// The stream should throw when it fails, or these return zeros.
template <typename Value>
Value read_at(std::istream& stream, uint64_t position) {
  Value value{};
  stream.seekg(static_cast<std::streamoff>(position));
  stream.read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

inline std::string text_at(std::istream& stream, uint64_t position) {
  std::string text;
  std::getline(stream.seekg(static_cast<std::streamoff>(position)), text, '\0');
  return text;
}

}  // namespace pagescope::hotspot
