// Moves the first instructions of a function, so that they do the same at another address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace pagescope::gc {

// Code that, placed at `destination`, runs those of the function's instructions that begin in its
// first `bytes`, and then goes on in the function. Throws if there can be no such code.
std::vector<uint8_t> relocate_start(const uint8_t* function, size_t bytes,
                                    const uint8_t* destination);

// A jump that works at any address.
std::vector<uint8_t> far_jump_to(const void* target);

}  // namespace pagescope::gc
