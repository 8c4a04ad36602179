// The processes of a run that have no runtime. Most are only there to start another, so which of
// their captures matter is known only at the end.
#pragma once

#include <optional>
#include <string>

#include "format/manifest.h"

namespace pagescope::cli {

// Whether such processes can write their captures beside the one that `pattern` names.
bool can_profile_plain_programs(const std::string& pattern);

// Deletes the captures of small ones. If no runtime ran, the largest gets the name in `pattern`.
void settle_plain_captures(format::Manifest& manifest, const std::string& pattern);

// Why nothing can be loaded into this program, as in "it is linked statically", and the way out.
std::optional<std::string> why_cannot_preload(const std::string& program);

}  // namespace pagescope::cli
