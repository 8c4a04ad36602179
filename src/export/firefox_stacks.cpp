#include "export/firefox_stacks.h"

#include <tuple>

namespace pagescope::firefox {
namespace {

struct Function {
  Index name = 0;
  std::optional<Index> file;

  bool operator<(const Function& other) const {
    return std::tie(name, file) < std::tie(other.name, other.file);
  }
};

struct Frame {
  Index function = 0;
  std::optional<uint64_t> line;
  Category category = Category::other;

  bool operator<(const Frame& other) const {
    return std::tie(function, line, category) <
           std::tie(other.function, other.line, other.category);
  }
};

struct Node {
  std::optional<Index> caller;
  Index frame = 0;

  bool operator<(const Node& other) const {
    return std::tie(caller, frame) < std::tie(other.caller, other.frame);
  }
};

struct Sample {
  std::optional<Index> node;
  Bytes bytes = 0;
};

struct CallTree {
  Interned<Function> functions;
  Interned<Frame> frames;
  Interned<Node> nodes;
  std::vector<Sample> samples;
};

// The viewer's command line prints names as they are, so they must be safe for a terminal.
void add_stack(CallTree& tree, const WeightedStack& stack, Strings& strings) {
  std::optional<Index> node;
  for (const StackFrame& source : stack.frames) {
    Function function{strings.add(printable(source.name)), {}};
    if (!source.file.empty()) function.file = strings.add(printable(source.file));
    const bool is_type = &source == &stack.frames.back();
    Frame frame{tree.functions.add(function), {}, is_type ? Category::type : Category::path};
    if (source.line) frame.line = source.line;
    node = tree.nodes.add({node, tree.frames.add(frame)});
  }
  tree.samples.push_back({node, stack.bytes});
}

void write_empty_table(Writer& json, const char* key, std::initializer_list<const char*> columns) {
  member(json, key, [&] {
    field(json, "length", Index{0});
    for (const char* name : columns) empty_list(json, name);
  });
}

}  // namespace

void write_call_tree(Writer& json, const std::vector<WeightedStack>& stacks, uint64_t time_us,
                     Strings& strings) {
  constexpr int64_t kNone = -1;
  CallTree tree;
  for (const WeightedStack& stack : stacks) add_stack(tree, stack, strings);

  table(json, "samples", tree.samples, [&](const auto& rows) {
    field(json, "weightType", "bytes");
    column(json, "stack", rows, &Sample::node);
    column(json, "weight", rows, &Sample::bytes);
    constant_column(json, "time", rows, milliseconds(time_us));
  });
  table(json, "stackTable", tree.nodes.rows(), [&](const auto& rows) {
    column(json, "prefix", rows, &Node::caller);
    column(json, "frame", rows, &Node::frame);
  });
  table(json, "frameTable", tree.frames.rows(), [&](const auto& rows) {
    column(json, "func", rows, &Frame::function);
    column(json, "line", rows, &Frame::line);
    column(json, "category", rows, &Frame::category);
    constant_column(json, "address", rows, kNone);
    for (const char* key : {"subcategory", "inlineDepth"})
      constant_column(json, key, rows, Index{0});
    for (const char* key : {"nativeSymbol", "innerWindowID", "column"})
      constant_column(json, key, rows, nullptr);
  });
  table(json, "funcTable", tree.functions.rows(), [&](const auto& rows) {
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
