// What the kernel says about this process's memory.
#pragma once

#include <cstdint>
#include <optional>

namespace pagescope::gc {

std::optional<uint64_t> resident_bytes();
std::optional<uint64_t> highest_resident_bytes();

}  // namespace pagescope::gc
