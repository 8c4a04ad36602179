// Talking to the user.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/model/report.h"
#include "report/text/style.h"

namespace pagescope::cli {

// To standard output. Throws Error if that fails.
void print(std::string_view text);
// One line on standard error, starting with "pagescope: ". The message may hold any bytes.
void tell(std::string_view message);
void tell_each(const std::vector<std::string>& messages);

TextStyle style_for(int descriptor);

}  // namespace pagescope::cli
