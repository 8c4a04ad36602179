// The tables in which libjvm describes its own structs for debuggers, and its flags.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>

#include "base/load.h"

namespace pagescope::gc::hotspot {

using Address = uint64_t;

// A JVM's memory: this process's own, or another's. Each of these throws Error if it cannot be
// read.
class JvmMemory {
 public:
  virtual Address symbol(const std::string& name) = 0;
  virtual void copy(Address from, void* to, size_t size) = 0;
  virtual std::string text_at(Address address) = 0;

  template <class T = uint64_t>
  T read(Address address) {
    T value{};
    copy(address, &value, sizeof value);
    return value;
  }

 protected:
  ~JvmMemory() = default;
};

class VmStructs {
 public:
  explicit VmStructs(JvmMemory& memory);
  // Of this process. `code` is any address inside libjvm.
  static VmStructs around(const void* code);

  // By name: the offset of "Type::field", or its address if it is static; the size of "Type"; the
  // value of a constant.
  std::optional<int64_t> find(const std::string& name) const;
  // Throws an Error that names what is missing.
  int64_t operator[](const std::string& name) const { return first_of({name}); }
  // For something that was renamed between versions.
  int64_t first_of(std::initializer_list<std::string> names) const;

  std::optional<int64_t> address_of_flag(const std::string& name) const {
    return find("-XX:" + name);
  }
  // Only in the JVM's own process.
  template <class T>
  std::optional<T> flag(const std::string& name) const {
    const std::optional<int64_t> address = address_of_flag(name);
    return address ? std::optional(load<T>(*address)) : std::nullopt;
  }

 private:
  void read_flags(JvmMemory& memory);

  std::map<std::string, int64_t> entries_;
};

}  // namespace pagescope::gc::hotspot
