// Turns the output of Julia's Profile.take_page_profile into a capture with one snapshot.
#pragma once

#include <functional>
#include <string_view>

#include "runtimes/julia/page_profile_reader.h"

namespace pagescope::page_profile {

using Sink = std::function<void(std::string_view bytes)>;

// Hands the capture to `sink` piece by piece. Throws Refused on bad input.
void convert(Source source, const Sink& sink);

}  // namespace pagescope::page_profile
