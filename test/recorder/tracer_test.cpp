#include "recorder/tracing/tracer.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

#include "analysis/holders/holder_tree.h"

namespace pagescope::gc {
namespace {

constexpr size_t kRoots = 3;                 // the first few objects
constexpr uint64_t kObjectBytes = 1U << 17;  // enough that a deep path is still shown
constexpr size_t kLongArray = 300;

// Objects lie side by side across the edge of a bitmap's span. A leaf takes 8 bytes, and others 16.
// With a gap after each, long arrays are followed in address order.
class MadeUpGraph {
 public:
  struct Shape {
    pagescope_name name;
    bool is_container = false;
  };
  using Edges = std::vector<std::vector<size_t>>;

  MadeUpGraph(Edges all_edges, size_t types, uint64_t gap = 0)
      : edges(std::move(all_edges)), types_(types) {
    uint64_t next = 5 * AddressSet::kSpanBytes - 72;
    for (const std::vector<size_t>& targets : edges) {
      numbers[next] = addresses.size();
      addresses.push_back(next);
      next += (targets.empty() ? 8 : 16) + gap;
    }
  }

  static unsigned granule_bits() { return 3; }
  uint64_t type_of(uint64_t object) const { return 1 + numbers.at(object) % types_; }
  Shape shape_of(uint64_t object) const { return {static_cast<pagescope_name>(type_of(object))}; }
  static bool needs_leader(const Shape& shape) { return shape.name == 17; }
  static bool folds(uint64_t /*object*/) { return true; }
  bool is_leaf(uint64_t object) const { return edges[numbers.at(object)].empty(); }
  bool can_be_deferred(uint64_t object) const { return !is_leaf(object); }
  void visit(uint64_t object, uint32_t piece, Place<Shape>& place, Visitor<MadeUpGraph>& visitor) {
    // A page each, so that the sink can tell them apart.
    if (piece == 0) visitor.count(place, object, kObjectBytes);
    const std::vector<size_t>& targets = edges[numbers.at(object)];
    if (targets.size() >= kLongArray) {
      if (piece == 0) visitor.continue_with(object, place, targets.size());
      return visitor.reach(addresses[targets[piece]], visitor.step(place, HolderTable::kElements));
    }
    for (size_t i = 0; i < targets.size(); ++i)
      visitor.reach(addresses[targets[i]],
                    visitor.step(place, i, [&] { return "." + std::to_string(i); }));
  }

  // A plain depth-first search, to check the tracer against.
  void search(size_t number, std::set<size_t>& seen) const {
    if (!seen.insert(number).second) return;
    for (const size_t target : edges[number]) search(target, seen);
  }
  Bytes live_bytes(size_t cleared_root = kRoots) const {
    std::set<size_t> seen;
    for (size_t root = 0; root < kRoots; ++root)
      if (root != cleared_root) search(root, seen);
    return seen.size() * kObjectBytes;
  }

  const Edges edges;
  std::vector<uint64_t> addresses;
  std::map<uint64_t, size_t> numbers;

 private:
  const size_t types_;
};

struct Findings final : HolderSink {
  void add(const format::Holder& holder) override { holders.push_back(holder); }
  void add(const format::Held& held) override { all_held.push_back(held); }
  void omit(const char* /*sentence*/) override {}
  bool wants_tree() const override { return true; }
  using HolderSink::add_to_tree;
  void add_to_tree(format::Branch&& branch) override { snapshot.branches.push_back({branch}); }

  std::vector<format::Holder> holders;
  std::vector<format::Held> all_held;
  Snapshot snapshot;
};

// From a tree, whose paths are all exact, to a tangle.
MadeUpGraph any_graph() {
  const auto count = *rc::gen::inRange<size_t>(kRoots, 200);
  const auto any_below = [](size_t end) {
    return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, end));
  };
  MadeUpGraph::Edges edges(count);
  for (size_t number = kRoots; number < count; ++number) edges[any_below(number)].push_back(number);
  for (size_t more = any_below(*rc::gen::element<size_t>(1, 4, count, 3 * count)); more; --more)
    edges[any_below(count)].push_back(any_below(count));
  for (size_t arrays = *rc::gen::element<size_t>(0, 0, 0, 2); arrays; --arrays)
    for (auto& array = edges[any_below(count)]; array.size() < kLongArray;)
      array.push_back(any_below(count));
  return {edges, *rc::gen::element<size_t>(3, 20, count),
          *rc::gen::element<uint64_t>(0, 0, 1U << 20)};
}

std::string name_of(size_t root) { return "root " + std::to_string(root); }

Findings trace(MadeUpGraph& graph) {
  Findings found;
  found.snapshot.branches.resize(1);
  AddressSet reached;
  Crew crew(Crew::Faults::cannot_happen, *rc::gen::element<size_t>(1, 2, Crew::kLargest));
  const Staffing eager{&crew, *rc::gen::element<size_t>(1, 2, 5, 1000), 0, 1};
  Tracer<MadeUpGraph> tracer(graph, reached, found, eager);
  tracer.run([&] {
    for (size_t root = 0; root < kRoots; ++root)
      if (tracer.matters(graph.addresses[root]))
        tracer.trace(graph.addresses[root], {name_of(root)});
  });
  for (const format::Held& held : found.all_held)
    found.snapshot.branches.at(found.holders.at(held.holder).branch)
        .shares.push_back(
            {TypeId::unknown, held.count, held.bytes, held.is_shared ? held.bytes : 0});
  return found;
}

RC_GTEST_PROP(Tracer, EachObjectGoesOnceToTheFirstRootThatReachesItHoweverShortTheStack, ()) {
  MadeUpGraph graph = any_graph();
  std::multimap<size_t, std::string> expected;
  std::set<size_t> seen;
  for (size_t root = 0; root < kRoots; ++root) {
    graph.search(root, seen);
    for (const size_t number : seen)
      if (!expected.count(number)) expected.emplace(number, name_of(root));
  }

  const Findings found = trace(graph);
  std::multimap<size_t, std::string> roots;
  for (const format::Held& held : found.all_held)
    for (uint32_t i = 0; i < held.count; ++i)
      roots.emplace(graph.numbers.at(held.page), found.holders.at(held.holder).root);
  RC_ASSERT(roots == expected);
}

RC_GTEST_PROP(Tracer, ARootRetainsWhatClearingItWouldFree, ()) {
  MadeUpGraph graph = any_graph();
  const Findings found = trace(graph);
  const HolderTree tree(found.snapshot);
  std::map<std::string, Bytes> retained;
  for (const HolderTree::Id id : tree[HolderTree::kTop].children) {
    RC_ASSERT(tree[id].is_exact);
    retained[tree[id].label] = tree[id].retained_bytes;
  }
  for (size_t root = 0; root < kRoots; ++root)
    RC_ASSERT(retained[name_of(root)] == graph.live_bytes() - graph.live_bytes(root));
}

// A path such as "root 0.2.1" names one reference. Clearing it must free the figure that is given
// for it if that is called exact, and never more.
RC_GTEST_PROP(Tracer, AFieldRetainsNoMoreThanItsBoundAndExactlyAnExactFigure, ()) {
  MadeUpGraph graph = any_graph();
  const Findings found = trace(graph);
  const HolderTree tree(found.snapshot);
  const Bytes all = graph.live_bytes();
  const std::function<void(HolderTree::Id, size_t)> check = [&](HolderTree::Id id, size_t number) {
    for (const HolderTree::Id child : tree[id].children) {
      if (is_inside(tree[child])) continue;
      const size_t field = std::stoul(tree[child].label.substr(1));
      if (field >= graph.edges[number].size()) continue;  // of another object that folds to here
      MadeUpGraph::Edges edges = graph.edges;
      edges[number][field] = number;
      const Bytes freed = all - MadeUpGraph(edges, 1).live_bytes();
      RC_ASSERT(freed <= tree[child].retained_bytes);
      if (tree[child].is_exact && tree[id].own_objects == 1)
        RC_ASSERT(freed == tree[child].retained_bytes);
      if (tree[id].own_objects == 1) check(child, graph.edges[number][field]);
    }
  };
  for (const HolderTree::Id id : tree[HolderTree::kTop].children)
    check(id, std::stoul(tree[id].label.substr(5)));
}

}  // namespace
}  // namespace pagescope::gc
