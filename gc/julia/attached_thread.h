// The thread that answers `pagescope snap --attach`. Julia never forgets a thread that it has
// adopted, so there is one for all requests.
#pragma once

namespace pagescope::gc::julia {

// Takes the words of serve_attach(), and returns once they are answered.
void ask_attached_thread(const char* const* words, int count) noexcept;

}  // namespace pagescope::gc::julia
