#include "export/collapsed.h"

#include <fmt/core.h>

#include <map>
#include <string>

#include "analysis/blame/usage.h"
#include "text/escape.h"

namespace pagescope {
namespace {

std::string text_of(const StackFrame& frame) {
  const std::string label =
      frame.file.empty() ? frame.name : describe(Site{frame.file, frame.line, frame.name, true});
  std::string text;
  for (const char letter : printable(label)) {
    if (letter == ';')
      text += "\\x3b";
    else
      text += letter;
  }
  return text;
}

std::string text_of(const WeightedStack& stack) {
  std::string text;
  for (const StackFrame& frame : stack.frames)
    text.append(text.empty() ? "" : ";").append(text_of(frame));
  // flamegraph.pl would take a number that ends the name for a second column of weights.
  const size_t before_number = text.find_last_not_of("0123456789.");
  if (before_number != std::string::npos && text[before_number] == ' ')
    text.replace(before_number, 1, "\\x20");
  return text;
}

}  // namespace

void export_collapsed(const ExportRequest& request, Output& output) {
  std::map<std::string, Bytes> lines;
  for (const WeightedStack& stack : stacks_of(request.snapshot, request.measure, request.source))
    lines[text_of(stack)] += stack.bytes;
  for (const auto& [text, bytes] : lines) output.write(fmt::format("{} {}\n", text, bytes));
}

}  // namespace pagescope
