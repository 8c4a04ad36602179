#include "recorder/tracing/tracer.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

namespace pagescope::gc {
namespace {

// Objects lie side by side across the edge of a bitmap's span. A leaf takes 8 bytes, and others 16.
class MadeUpGraph {
 public:
  struct Shape {
    pagescope_name name;
  };
  using Edges = std::vector<std::vector<size_t>>;

  explicit MadeUpGraph(Edges edges) : edges_(std::move(edges)) {
    uint64_t next = 5 * AddressSet::kSpanBytes - 72;
    for (const std::vector<size_t>& targets : edges_) {
      numbers_[next] = addresses.size();
      addresses.push_back(next);
      next += targets.empty() ? 8 : 16;
    }
  }

  uint64_t type_of(uint64_t object) const { return 1 + numbers_.at(object) % 3; }
  Shape shape_of(uint64_t object) const { return {static_cast<pagescope_name>(type_of(object))}; }
  static bool folds(uint64_t /*object*/) { return true; }
  bool is_leaf(uint64_t object) const { return edges_[numbers_.at(object)].empty(); }
  void visit(uint64_t object, uint32_t /*piece*/, Place<Shape>& place,
             Tracer<MadeUpGraph>& tracer) {
    tracer.count(place, object, 1);  // a page each, so that the sink can tell them apart
    const std::vector<size_t>& targets = edges_[numbers_.at(object)];
    for (size_t i = 0; i < targets.size(); ++i)
      tracer.reach(addresses[targets[i]],
                   tracer.step(place, i, [&] { return "." + std::to_string(i); }));
  }

  // The plain way.
  void claim(size_t number, const std::string& root, std::map<uint64_t, std::string>& roots) const {
    if (!roots.emplace(addresses[number], root).second) return;
    for (const size_t target : edges_[number]) claim(target, root, roots);
  }

  std::vector<uint64_t> addresses;

 private:
  const Edges edges_;
  std::map<uint64_t, size_t> numbers_;
};

struct Findings final : HolderSink {
  void add(const format::Holder& holder) override { holders.push_back(holder); }
  void add(const format::Held& held) override {
    roots[held.page] = holders.at(held.holder).root;
    objects += held.count;
  }
  void omit(const char* /*sentence*/) override {}

  std::vector<format::Holder> holders;
  std::map<uint64_t, std::string> roots;
  size_t objects = 0;
};

RC_GTEST_PROP(Tracer, EachObjectGoesOnceToTheFirstRootThatReachesItHoweverShortTheStack, ()) {
  const auto count = *rc::gen::inRange<size_t>(3, 200);
  const auto targets = rc::gen::resize(5, rc::gen::container<std::vector<size_t>>(rc::gen::resize(
                                              100, rc::gen::inRange<size_t>(0, count))));
  MadeUpGraph graph(*rc::gen::container<MadeUpGraph::Edges>(count, targets));

  Findings found;
  AddressSet reached;
  Tracer<MadeUpGraph> tracer(graph, reached, found, *rc::gen::element<size_t>(1, 2, 5, 1000));
  std::map<uint64_t, std::string> expected;
  for (size_t root = 0; root < 3; ++root) {
    const std::string name = "root " + std::to_string(root);
    graph.claim(root, name, expected);
    if (tracer.is_new(graph.addresses[root])) tracer.trace(graph.addresses[root], {name});
  }
  tracer.finish();
  RC_ASSERT(found.roots == expected);
  RC_ASSERT(found.objects == expected.size());
}

}  // namespace
}  // namespace pagescope::gc
