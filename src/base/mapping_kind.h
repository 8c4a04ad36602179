// What a mapping is, as far as its line in /proc says.
#pragma once

#include <string_view>

#include "base/proc.h"

namespace pagescope {

// A library is a file with code in it. A vast mapping is huge and mostly just reserved.
enum class MappingKind : uint8_t {
  anonymous,
  library,
  file,
  shared,
  code,
  main_heap,
  main_stack,
  vast
};

inline MappingKind kind_of(const ProcMapping& listed) {
  using Kind = MappingKind;
  constexpr uint64_t kVast = uint64_t{16} << 30;
  const auto starts_with = [&](std::string_view start) { return listed.name.rfind(start, 0) == 0; };
  if (starts_with("[heap]")) return Kind::main_heap;
  if (starts_with("[stack]")) return Kind::main_stack;
  if (starts_with("[v")) return Kind::library;
  if (starts_with("/SYSV") || starts_with("/dev/shm/")) return Kind::shared;
  if (starts_with("/") && !starts_with("/memfd:") && !starts_with("/dev/zero")) return Kind::file;
  if (listed.is_executable) return Kind::code;
  if (listed.is_shared) return Kind::shared;
  // Looking at each page of terabytes that are merely reserved would itself take gigabytes.
  const uint64_t size = listed.end - listed.start;
  return size > kVast && listed.resident < size / 64 ? Kind::vast : Kind::anonymous;
}

// What a mapping of `kind` really is, given that another mapping with its name is executable.
inline MappingKind kind_beside_code(MappingKind kind, std::string_view name) {
  if (kind == MappingKind::file) return MappingKind::library;
  // A compiler may write its code through a second view of the same memory.
  return kind == MappingKind::shared && name.rfind("/memfd:", 0) == 0 ? MappingKind::code : kind;
}

}  // namespace pagescope
