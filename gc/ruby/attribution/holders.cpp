// Names the roots, in the order in which a user can act on them: variables, threads, and then what
// only Ruby itself refers to.
#include "ruby/attribution/holders.h"

#include <map>

#include "recorder/tracing/tracer.h"
#include "ruby/attribution/graph.h"
#include "ruby/attribution/roots.h"
#include "ruby/attribution/threads.h"
#include "ruby/layout/closures.h"

namespace pagescope::gc::ruby {
namespace {

namespace kind = format::branch_kind;

class Roots {
 public:
  Roots(Marked& marked, const NameOf& name_of, HolderSink& sink, bool may_be_unswept)
      : marked_(marked),
        graph_(marked, name_of, may_be_unswept),
        tracer_(graph_, marked.bits, sink) {}

  void trace_all() {
    tracer_.run([&] {
      trace_variables();
      trace_main_thread();
      trace_other_threads(false);
      if (tracer_.is_surveying()) return;
      trace_other_threads(true);
      trace_methods();
      trace_procs();
      tracer_.mention({"symbols", static_cast<uint32_t>(rb_sym_immortal_count()), kind::kSymbols});
    });
  }

 private:
  static constexpr size_t kMostWhereabouts = 64;

  bool is_worth_tracing(Value object) { return tracer_.matters(object) && !is_barrier(object); }

  void trace_variables() {
    for_each_named_root(marked_, [&](std::string_view prefix, Id name, Value value) {
      if (is_worth_tracing(value)) tracer_.trace(value, {std::string(prefix) + rb_id2name(name)});
    });
  }

  void trace_main_thread() {
    const RootName root{"main thread"};
    if (const Value binding = top_level_binding()) tracer_.trace(env_of(binding), root);
    trace_thread(rb_thread_main(), root);
  }

  // A finished thread is no root: it is here only if no variable was found to keep it.
  void trace_other_threads(bool finished) {
    std::vector<std::pair<Value, const Group*>> threads;
    std::map<std::string, Group> by_label;
    for (const Value thread : marked_.threads) {
      if (thread == rb_thread_main() || has_finished(thread) != finished) continue;
      const Group* known = nullptr;
      if (auto where = tracer_.is_surveying() ? std::nullopt : whereabouts_of(thread);
          where && (by_label.size() < kMostWhereabouts || by_label.count(where->label))) {
        const auto [entry, is_new] = by_label.try_emplace(where->label, *where);
        entry->second.members += !is_new;
        known = &entry->second;
      }
      threads.emplace_back(thread, known);
    }
    const Group all{finished ? "finished threads" : "other threads",
                    static_cast<uint32_t>(threads.size()),
                    finished ? kind::kFinished : kind::kThreads};
    for (const auto& [thread, where] : threads) {
      if (finished)
        tracer_.trace(thread, {all.label, {}, false, &all, nullptr, true});
      else
        trace_thread(thread, {all.label, {}, false, &all, where});
    }
  }

  void trace_thread(Value thread, RootName root) {
    const Group* const where = std::exchange(root.within, nullptr);
    for_each_thread_local(thread, [&](Id key, Value value) {
      const char* text = is_worth_tracing(value) ? rb_id2name(key) : nullptr;
      if (!text) return;
      const std::string label = std::string("[:") + text + ']';
      tracer_.trace_with(root, [&](Visitor<Graph>& visitor, PathId path) {
        visitor.reach(value, visitor.step(path, {label, 1, kind::kThreadLocal}));
      });
    });
    root.within = where;
    std::vector<Value> children;
    for_each_child(thread, [&](Value child) {
      if (graph_.is_safe_guess(child) && tracer_.matters(child)) children.push_back(child);
    });
    for (const Value child : children) {
      if (is_barrier(child) || is_code(child)) continue;
      // A word on a stack may be left over from long ago, so it makes nothing shared.
      if (!is_env(child) && !tracer_.is_new(child)) continue;
      const std::string step = kind_of(child) == kImemo ? "" : ", local " + vm.type_name(child);
      root.step = step;
      tracer_.trace(child, root);
    }
  }

  void trace_methods() {
    std::vector<Value> methods;
    marked_.for_each_module([&](Value module) {
      if (!is_barrier(module) && !tracer_.is_new(module)) return;
      methods.clear();
      for_each_child(module, [&](Value child) {
        if (is_method_of(module, child) && tracer_.is_new(child)) methods.push_back(child);
      });
      if (methods.empty()) return;
      const std::string name = vm.text_of(rb_class_path_cached(module));
      const Group group{!name.empty()          ? "methods of " + name
                        : is_singleton(module) ? "singleton methods"
                                               : "methods of classes with no name",
                        name.empty() ? 0 : static_cast<uint32_t>(methods.size()), kind::kMethods};
      tracer_.trace_with({group.label, {}, true, &group, nullptr, true},
                         [&](Visitor<Graph>& visitor, PathId path) {
                           for (const Value method : methods) visitor.reach(method, path);
                         });
    });
  }

  // Finalizers, at_exit blocks and traps are in tables that Ruby does not show.
  void trace_procs() {
    marked_.for_each_proc([&](Value proc) {
      if (tracer_.is_new(proc))
        tracer_.trace(proc, {"blocks that Ruby keeps", {}, false, nullptr, nullptr, true});
    });
  }

  Marked& marked_;
  Graph graph_;
  Tracer<Graph> tracer_;
};

}  // namespace

void trace_holders(Marked& marked, const NameOf& name_of, HolderSink& sink, bool may_be_unswept) {
  Roots roots(marked, name_of, sink, may_be_unswept);
  if (!without_raising([&] { roots.trace_all(); })) throw std::bad_alloc();
}

bool has_holder(Marked& marked, Value object) {
  return marked.bits.contains(object) && !is_barrier(object);
}

}  // namespace pagescope::gc::ruby
