// libjulia-internal as it is loaded in this process: its symbols, and its structs as probed.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "base/load.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc::julia {

using Address = uintptr_t;

// A member of one of the runtime's structs. It is false if this Julia has no such member.
struct Field {
  uint32_t bit = 0;
  uint32_t bits = 0;

  explicit operator bool() const { return bits != 0; }
  uint32_t offset() const { return bit / 8; }
  uint32_t size() const { return bits / 8; }
  Address in(Address base) const { return base + offset(); }

  // The member's value, as an unsigned number.
  uint64_t operator()(Address base) const {
    if (bits == 64) return load(in(base));
    const uint32_t span = bit % 8 + bits;
    const uint64_t word = span <= 8    ? load<uint8_t>(in(base))
                          : span <= 16 ? load<uint16_t>(in(base))
                                       : load<uint32_t>(in(base));
    return word >> bit % 8 & ((uint64_t{1} << bits) - 1);
  }
};

LoadedFile find_internals();  // throws if libjulia-internal is not loaded

// A symbol that libjulia or libjulia-internal exports, under `jl_x` or `ijl_x`; else null.
void* find_export(const std::string& name);
// Throws if there is none.
void* exported(const std::string& name);

template <class Function>
void bind_export(Function*& pointer, const std::string& name) {
  pointer = reinterpret_cast<Function*>(exported(name));
}

class Library {
 public:
  using Names = std::initializer_list<const char*>;

  // Runs the probe.
  Library(Names symbols, Names structs);

  // Each takes the spellings of different versions. `find_` gives 0 where the others throw.
  Address find_symbol(Names names) const;
  Address symbol(Names names) const;
  Field find_field(Names names) const;
  Field field(Names names) const;
  uint64_t size_of(const char* name) const;  // a struct or a symbol
  Range extent_of(const char* name) const {
    return {symbol({name}), symbol({name}) + size_of(name)};
  }

 private:
  std::map<std::string, Address> symbols_;
  std::map<std::string, Field> fields_;
  std::map<std::string, uint64_t> sizes_;
};

}  // namespace pagescope::gc::julia
