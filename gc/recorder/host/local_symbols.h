// The symbols that a loaded library does not export, from its file's symbol table.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc {

// The address of each of `names` that the library around `code` has. Empty if it was stripped, or
// if its file has been replaced since it was loaded.
std::map<std::string_view, uint64_t> find_local_symbols(const void* code,
                                                        const std::vector<std::string_view>& names);

// The variables of a loaded file that are large enough to hold a pointer. A stripped file has only
// those that it exports. Nothing here calls malloc.
class VariableNames {
 public:
  struct Variable {
    uint64_t key;  // its offset, above all addresses if it is thread-local
    uint32_t size, name;
  };

  explicit VariableNames(const LoadedFile& loaded);

  // Null if none is there. The offset is from the file's base, or in its thread-local data.
  const Variable* at(uint64_t offset, bool is_thread_local) const;
  std::string name_of(const Variable& variable) const;

 private:
  Descriptor file_;
  uint64_t names_at_ = 0;
  std::vector<Variable> variables_;  // by key
};

}  // namespace pagescope::gc
