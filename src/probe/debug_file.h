// Finds the file to which a library's symbols and debug information were moved.
#pragma once

#include <llvm/Object/ObjectFile.h>

#include <string>

namespace pagescope::probe {

// Empty if there is none. It looks where gdb does, and passes over a file of another build.
std::string find_debug_file(const std::string& path, const llvm::object::ObjectFile& library);

}  // namespace pagescope::probe
