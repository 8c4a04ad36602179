#include "text/escape.h"

#include <fmt/core.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace pagescope {
namespace {

bool steers_terminal(unsigned code_point) {
  const auto within = [&](unsigned first, unsigned last) {
    return first <= code_point && code_point <= last;
  };
  const bool control = within(0, 0x1f) || within(0x7f, 0x9f);
  const bool breaks_or_reorders_line = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  return control || breaks_or_reorders_line;
}

std::string escape(std::string_view bytes, bool for_terminal) {
  std::string text;
  while (!bytes.empty()) {
    rapidjson::MemoryStream stream(bytes.data(), bytes.size());
    unsigned code_point = 0;
    const bool valid = rapidjson::UTF8<>::Decode(stream, &code_point);
    const size_t length = valid ? stream.Tell() : 1;
    if (valid && !(for_terminal && steers_terminal(code_point))) {
      text += bytes.substr(0, length);
    } else if (length == 1) {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    } else {
      text += fmt::format("\\u{:04x}", code_point);
    }
    bytes.remove_prefix(length);
  }
  return text;
}

}  // namespace

std::string valid_utf8(std::string_view bytes) { return escape(bytes, false); }

std::string printable(std::string_view bytes) { return escape(bytes, true); }

std::string json_string(std::string_view bytes) {
  const std::string text = valid_utf8(bytes);
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(text.data(), text.size());
  return {buffer.GetString(), buffer.GetSize()};
}

}  // namespace pagescope
