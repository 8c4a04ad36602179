// Works out where each member of a struct lies.
#pragma once

#include <llvm/Object/ObjectFile.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pagescope::probe {

struct Field {
  std::string path;         // Outer.member.inner
  uint64_t bit_offset = 0;  // from the start of the outermost struct
  uint64_t bit_size = 0;
};

struct Struct {
  std::string name;
  uint64_t size = 0;
  std::vector<Field> fields;  // a member that is a struct or union, then its own members
};

// In the order of `names`, without those that no unit defines. Throws Unusable.
std::vector<Struct> find_structs(const llvm::object::ObjectFile& object,
                                 const std::vector<std::string>& names);

}  // namespace pagescope::probe
