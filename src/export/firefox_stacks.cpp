#include "export/firefox_stacks.h"

#include <algorithm>

namespace pagescope::firefox {
namespace {

void write_empty_table(Writer& json, const char* key, std::initializer_list<const char*> columns) {
  member(json, key, [&] {
    field(json, "length", Index{0});
    for (const char* name : columns) empty_list(json, name);
  });
}

}  // namespace

// The viewer's command line prints names as they are, so they must be safe for a terminal.
std::optional<Index> CallTree::add_stack(const std::vector<StackFrame>& frames, Category outer,
                                         Category innermost) {
  std::optional<Index> node;
  for (const StackFrame& source : frames) {
    Function function{strings_.add(printable(source.name)), {}};
    if (!source.file.empty()) function.file = strings_.add(printable(source.file));
    Frame frame{functions_.add(function), {}, &source == &frames.back() ? innermost : outer};
    if (source.line) frame.line = source.line;
    node = nodes_.add({node, frames_.add(frame)});
  }
  return node;
}

void CallTree::write(Writer& json, const char* weight_type) {
  constexpr int64_t kNone = -1;
  std::stable_sort(samples_.begin(), samples_.end(),
                   [](const Sample& a, const Sample& b) { return a.time_us < b.time_us; });
  table(json, "samples", samples_, [&](const auto& rows) {
    field(json, "weightType", weight_type);
    column(json, "stack", rows, &Sample::node);
    column(json, "weight", rows, &Sample::weight);
    column(json, "time", rows, [](const Sample& row) { return milliseconds(row.time_us); });
  });
  table(json, "stackTable", nodes_.rows(), [&](const auto& rows) {
    column(json, "prefix", rows, &Node::caller);
    column(json, "frame", rows, &Node::frame);
  });
  table(json, "frameTable", frames_.rows(), [&](const auto& rows) {
    column(json, "func", rows, &Frame::function);
    column(json, "line", rows, &Frame::line);
    column(json, "category", rows, &Frame::category);
    constant_column(json, "address", rows, kNone);
    for (const char* key : {"subcategory", "inlineDepth"})
      constant_column(json, key, rows, Index{0});
    for (const char* key : {"nativeSymbol", "innerWindowID", "column"})
      constant_column(json, key, rows, nullptr);
  });
  table(json, "funcTable", functions_.rows(), [&](const auto& rows) {
    column(json, "name", rows, &Function::name);
    column(json, "fileName", rows, &Function::file);
    constant_column(json, "resource", rows, kNone);
    for (const char* key : {"isJS", "relevantForJS"}) constant_column(json, key, rows, false);
    for (const char* key : {"lineNumber", "columnNumber"})
      constant_column(json, key, rows, nullptr);
  });
  write_empty_table(json, "resourceTable", {"lib", "name", "host", "type"});
  write_empty_table(json, "nativeSymbols", {"libIndex", "address", "name", "functionSize"});
}

}  // namespace pagescope::firefox
