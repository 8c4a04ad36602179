// A class's name and fields, read from its metadata: JVMTI cannot be asked during a safepoint.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hotspot/layout/layout.h"
#include "hotspot/layout/readable_memory.h"

namespace pagescope::gc::hotspot {

struct Field {
  std::string_view name;
  Offset offset;  // in an instance, or if it is static in the class's mirror
  bool is_static;
};

// As the JVM spells it: java/lang/String, [B.
std::string_view internal_name(const Layout& layout, const ReadableMemory& memory, Address klass);
// The fields that the class itself declares. It must not be an array class.
std::vector<Field> declared_fields(const Layout& layout, const ReadableMemory& memory,
                                   Address klass);

}  // namespace pagescope::gc::hotspot
