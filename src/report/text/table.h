// Aligned columns of text that fit the screen.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/text/style.h"

namespace pagescope {

enum class Ink : uint8_t { plain = 0, bold = 1, faint = 2, yellow = 33, cyan = 36 };  // SGR codes

std::string paint(std::string_view text, Ink ink, const TextStyle& style);

struct Column {
  enum class Layout : uint8_t { right, left, name };  // a name is shortened to fit

  std::string title;
  Layout layout = Layout::right;
  Ink ink = Ink::plain;
  bool dispensable = false;  // left out on a narrow screen
};

using Row = std::vector<std::string>;

// Cells may hold any bytes. There is no line of titles if all are empty.
std::string render_table(const std::vector<Column>& columns, std::vector<Row> rows,
                         const TextStyle& style);

}  // namespace pagescope
