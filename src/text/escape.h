// Text from the profiled program can hold any bytes. These make it safe to show.
#pragma once

#include <string>
#include <string_view>

namespace pagescope {

// Spells each byte that is not part of valid UTF-8 as \xNN.
std::string valid_utf8(std::string_view bytes);
// Also spells out the characters that would steer a terminal.
std::string printable(std::string_view bytes);
// With its quotes.
std::string json_string(std::string_view bytes);

}  // namespace pagescope
