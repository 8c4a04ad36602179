#pragma once

#include <functional>
#include <string>

namespace pagescope::cli {

// Calls `look` at once, soon after each change to the file (which may be missing, or be replaced),
// and every second, since a writer's death changes nothing. Ends when `look` returns false, or on
// Ctrl-C. Throws Error, or what `look` throws.
void follow_file(const std::string& path, const std::function<bool()>& look);

}  // namespace pagescope::cli
