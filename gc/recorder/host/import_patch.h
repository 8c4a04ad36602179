// Sends one library's calls of a function that it imports to a function of ours. Other libraries
// are not affected. x86-64 only.
#pragma once

#include <string_view>

namespace pagescope::gc {

// `inside` is any address in the library. Returns false if it does not import `name`. Throws if its
// table cannot be written.
bool redirect_import(const void* inside, std::string_view name, void* replacement);

}  // namespace pagescope::gc
