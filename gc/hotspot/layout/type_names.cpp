#include "hotspot/layout/type_names.h"

#include <algorithm>
#include <array>

namespace pagescope::gc::hotspot {

std::string java_name(std::string_view internal) {
  constexpr std::string_view kLetters = "ZBCSIJFD";
  constexpr std::array kPrimitives{"boolean", "byte", "char",  "short",
                                   "int",     "long", "float", "double"};
  const size_t dimensions = std::min(internal.find_first_not_of('['), internal.size());
  std::string name(internal.substr(dimensions));
  if (name.size() > 1 && name.back() == ';')
    name = name.substr(1, name.size() - 2);
  else if (const size_t letter = kLetters.find(name); dimensions && letter < kLetters.size())
    name = kPrimitives.at(letter);
  // A hidden class ends in its address: after a '+' in the JVM, a '.' in JVMTI and a '/' in Java.
  for (char& letter : name) letter = letter == '/' ? '.' : letter == '.' ? '/' : letter;
  if (const size_t suffix = name.rfind("+0x"); suffix != std::string::npos) name[suffix] = '/';
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

}  // namespace pagescope::gc::hotspot
