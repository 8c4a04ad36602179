// Our answer to Julia's own Profile.take_page_profile.
#pragma once

#include <string>

namespace pagescope::gc::julia {

// Takes a snapshot, and returns it as the built-in's JSON.
std::string page_profile_json();

// Makes the built-in, where there is one, call us.
void serve_built_in_page_profile();

}  // namespace pagescope::gc::julia
