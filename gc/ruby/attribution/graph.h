// Ruby's objects as the tracer sees them.
#pragma once

#include <vector>

#include "recorder/tracing/visitor.h"
#include "ruby/attribution/holders.h"

namespace pagescope::gc::ruby {

// Tracing stops at a barrier, such as a named class or a running thread, since everything is
// reachable through it. Its constants and variables are traced as roots of their own.
bool is_barrier(Value object);

class Graph {
 public:
  struct Shape {
    pagescope_name name;
    bool is_container;
    bool is_barrier;         // all objects of the type are
    std::vector<Id> keys{};  // of its steps, as they were met
  };
  using Place = gc::Place<Shape>;

  Graph(Marked& marked, const NameOf& name_of, bool may_be_unswept)
      : marked_(marked), name_of_(name_of), may_be_unswept_(may_be_unswept) {}

  static unsigned granule_bits() { return 5; }
  static uint64_t type_of(Value object) { return vm.type_key(object); }
  static bool needs_leader(const Shape& /*shape*/) { return true; }
  static bool folds(Value /*object*/) { return true; }
  bool is_leaf(Value object) { return has_only_immediates(object) || is_barrier(object); }
  static bool can_be_deferred(Value /*object*/) { return true; }
  Shape shape_of(Value object) const;
  void visit(Value object, uint32_t piece, Place& place, Visitor<Graph>& visitor);

  // Threads and fibers mark whatever their stacks seem to point to, and that may be a dead object
  // whose parts have been swept.
  bool is_safe_guess(Value object) { return !may_be_unswept_ || is_counted(object); }
  bool is_counted(Value object) { return marked_.bits.contains(Marked::counted_bit(object)); }

 private:
  bool has_only_immediates(Value object);
  void count(Value object, Place& place, Visitor<Graph>& visitor);
  void note_if_slice(Value object, Place& place, Visitor<Graph>& visitor);
  void reach_children(Value object, Place& place, Visitor<Graph>& visitor);

  Marked& marked_;
  const NameOf& name_of_;
  const bool may_be_unswept_;
  uint64_t recent_page_ = 0;
  size_t words_in_slot_ = 0;  // on that page; 0 if it is not known
};

// A method's entry, and its bytecode. Only the module that has the method leads to them.
bool is_code(Value object);
bool is_method_of(Value module, Value entry);

}  // namespace pagescope::gc::ruby
