// The symbols that a loaded library does not export, from its file's symbol table.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace pagescope::gc {

// The address of each of `names` that the library around `code` has. Empty if it was stripped, or
// if its file has been replaced since it was loaded.
std::map<std::string_view, uint64_t> find_local_symbols(const void* code,
                                                        const std::vector<std::string_view>& names);

}  // namespace pagescope::gc
