// The tables in which libjvm describes its own structs for debuggers, and its flags.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>

namespace pagescope::gc::hotspot {

using Address = uint64_t;

// For addresses that are known to be good. The others go through ReadableMemory.
template <class T>
T load(Address address) {
  T value;
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

class VmStructs {
 public:
  // `code` is any address inside libjvm.
  explicit VmStructs(const void* code);

  // By name: the offset of "Type::field", or its address if it is static; the size of "Type"; the
  // value of a constant.
  std::optional<int64_t> find(const std::string& name) const;
  // Throws a Failure that names what is missing.
  int64_t operator[](const std::string& name) const { return first_of({name}); }
  // For something that was renamed between versions.
  int64_t first_of(std::initializer_list<std::string> names) const;

  template <class T>
  std::optional<T> flag(const std::string& name) const {
    const std::optional<int64_t> address = find("-XX:" + name);
    return address ? std::optional(load<T>(*address)) : std::nullopt;
  }

 private:
  void read_flags();

  std::map<std::string, int64_t> entries_;
};

}  // namespace pagescope::gc::hotspot
