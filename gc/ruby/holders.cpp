#include "ruby/holders.h"

#include <map>
#include <set>

#include "ruby/roots.h"

namespace pagescope::gc::ruby {
namespace {

// Everything is reachable through these, so they would hold it all. Their own roots come by name.
bool is_barrier(Value object) {
  const Kind kind = kind_of(object);
  if (kind == kClass || kind == kModule || kind == kIncludedClass) return true;
  if (kind == kImemo) {
    static const std::set<std::string> kLeadToLocals{"(imemo env)", "(imemo svar)", "(imemo ifunc)",
                                                     "(imemo memo)", "(imemo fields)"};
    return !kLeadToLocals.count(vm.type_name(object));
  }
  if (kind != kData || !class_word_of(object)) return false;
  const Value real = rb_class_real(class_word_of(object));
  return real == rb_cThread || real == rb_cRactor || vm.type_name(object) == "RubyVM";
}

class Tracer {
 public:
  Tracer(Marked& marked, const NameOf& name_of, HolderTable& table)
      : marked_(marked), name_of_(name_of), table_(table) {}

  void trace(Value object, const std::string& root) {
    if (!vm.is_object(object) || reached_.contains(object) || is_barrier(object)) return;
    reach(object, table_.root(root));
    drain();
  }

  void trace_thread(Value thread, PathId root) {
    reach_all_from(thread, root);
    drain();
  }

 private:
  struct Context {
    bool is_barrier;
    Value key;
    PathId path, elements;
    HeldObjects* held;
    std::map<Id, PathId> variables;
  };

  Context& context_for(Value object, PathId path) {
    const Value key = vm.type_key(object);
    if (recent_ && recent_->key == key && recent_path_ == path) return *recent_;
    recent_path_ = path;
    auto known = contexts_.find({path, key});
    if (known == contexts_.end()) {
      const PathId folded = table_.fold(path, key);
      const bool has_elements = kind_of(object) == kArray || kind_of(object) == kHash;
      const PathId elements = table_.step(folded, key, has_elements ? HolderTable::kElements : "");
      const Context context{is_barrier(object), key, folded, elements, nullptr, {}};
      known = contexts_.emplace(std::pair(path, key), context).first;
    }
    return *(recent_ = &known->second);
  }

  void reach(Value object, PathId path) {
    if (!vm.is_object(object) || !reached_.insert(object)) return;
    Context& context = context_for(object, path);
    if (context.is_barrier) return;
    pending_.emplace_back(object, &context);
    if (!marked_.objects.contains(object)) return;  // newer than the collection
    if (!context.held) context.held = &table_.held(context.path, name_of_(object));
    const uint64_t page = vm.page_of(object);
    ++context.held->on_page(page).count;
    const uint32_t* slot_size = may_have_data(object) ? marked_.slot_sizes.find(page) : nullptr;
    if (const uint64_t bytes = slot_size ? data_bytes_of(object, *slot_size) : 0) {
      HeldObjects::Sum& data = context.held->on_page(data_page_of(object));
      data = {1, data.bytes + bytes};
    }
  }

  // Ruby is in the middle of marking when it calls back, so references are only noted there.
  void reach_all_from(Value object, PathId path) {
    references_.clear();
    rb_objspace_reachable_objects_from(
        object, [](Value child, void* self) { static_cast<Tracer*>(self)->note(0, child); }, this);
    if (is_out_of_memory_) throw std::bad_alloc();
    for (const auto& reference : references_) reach(reference.second, path);
  }

  void reach_variables(Value object, Context& context) {
    references_.clear();
    rb_ivar_foreach(
        object,
        [](Id name, Value child, uintptr_t self) {
          reinterpret_cast<Tracer*>(self)->note(name, child);
          return kContinue;
        },
        reinterpret_cast<uintptr_t>(this));
    if (is_out_of_memory_) throw std::bad_alloc();
    for (const auto& [name, child] : references_) {
      const auto [step, is_new] = context.variables.try_emplace(name);
      if (is_new) {
        const char* text = rb_id2name(name);
        step->second = table_.step(context.path, context.key, text ? std::string(".") + text : "");
      }
      reach(child, step->second);
    }
  }

  void note(Id name, Value child) noexcept {
    if (!vm.is_object(child)) return;
    guarded([&] { references_.emplace_back(name, child); },
            [&](const char*) { is_out_of_memory_ = true; });
  }

  void drain() {
    while (!pending_.empty()) {
      const auto [object, context] = pending_.back();
      pending_.pop_back();
      if (kind_of(object) == kObject)
        reach_variables(object, *context);
      else
        reach_all_from(object, context->elements);
    }
  }

  Marked& marked_;
  const NameOf& name_of_;
  HolderTable& table_;
  AddressSet reached_;
  std::map<std::pair<PathId, Value>, Context> contexts_;
  Context* recent_ = nullptr;
  PathId recent_path_{};
  std::vector<std::pair<Value, Context*>> pending_;
  std::vector<std::pair<Id, Value>> references_;
  bool is_out_of_memory_ = false;
};

}  // namespace

void trace_holders(Marked& marked, const NameOf& name_of, HolderTable& table) {
  Tracer tracer(marked, name_of, table);
  for (const auto& [name, value] : named_roots(marked)) tracer.trace(value, name);
  tracer.trace_thread(rb_thread_main(), table.root("main thread", true));
  const PathId others = table.root("other threads", true);
  for (const Value thread : marked.threads) tracer.trace_thread(thread, others);
}

}  // namespace pagescope::gc::ruby
