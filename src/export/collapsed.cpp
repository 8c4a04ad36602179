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

std::string text_of(const std::vector<StackFrame>& frames) {
  std::string text;
  for (const StackFrame& frame : frames)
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
    if (stack.bytes) lines[text_of(stack.frames)] += stack.bytes;
  for (const auto& [text, bytes] : lines) output.write(fmt::format("{} {}\n", text, bytes));
}

// Without lines, so that a function is one frame, as in the report.
void export_collapsed(const TimeRequest& request, Output& output) {
  const SampledCalls calls(request.selection.profile);
  std::map<std::string, uint64_t> lines;
  for (const auto& [key, count] : request.selection.counts()) {
    std::vector<StackFrame> frames = calls.frames_of(key.first, key.second);
    for (StackFrame& frame : frames) frame.file.clear();
    lines[text_of(frames)] += count;
  }
  for (const auto& [text, count] : lines) output.write(fmt::format("{} {}\n", text, count));
}

}  // namespace pagescope
