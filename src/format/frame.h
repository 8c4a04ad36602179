// One call of a stack, or one line of the program.
#pragma once

#include <cstdint>
#include <string>

namespace pagescope::format {

struct Frame {
  std::string function;
  std::string file;
  uint32_t line = 0;
  bool is_user_code = false;  // not the standard library or a constructor, and it has a line
  std::string library{};      // the file that a function in C or the like was loaded from
  std::string package{};      // that its code came from, where `file` does not show that

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.function);
    visit(2, self.file);
    visit(3, self.line);
    visit(4, self.is_user_code);
    visit(5, self.library);
    visit(6, self.package);
  }
};

}  // namespace pagescope::format
