#include "ruby/attribution/roots.h"

#include <cctype>
#include <cstring>
#include <string>
#include <utility>

namespace pagescope::gc::ruby {
namespace {

void visit_module(Value module, const VisitRoot& visit) {
  const std::string name = vm.text_of(rb_class_path_cached(module));
  if (name.empty()) return;
  // The main script's locals are reachable through this, but they belong to the main thread.
  static const Id kTopLevel = rb_intern("TOPLEVEL_BINDING");
  std::string prefix = module == rb_cObject ? "" : name + "::";
  for_each_constant(module, [&](Id id, Value value) {
    if (vm.is_object(value) && id != kTopLevel) visit(prefix, id, value);
  });
  prefix = name + '.';
  // Class variables are in the same table as the module's own, and go first.
  for (const bool wants_shared : {true, false}) {
    for_each_entry(rb_ivar_foreach, module, [&](Id id, Value value) {
      const char* text = vm.is_object(value) ? rb_id2name(id) : nullptr;
      if (text && text[0] == '@' && (text[1] == '@') == wants_shared) visit(prefix, id, value);
    });
  }
}

void visit_globals(const VisitRoot& visit) {
  // An unset global would warn.
  struct Silence {
    Value verbose = std::exchange(*rb_ruby_verbose_ptr(), vm.nil);
    ~Silence() { *rb_ruby_verbose_ptr() = verbose; }
  } const silence;
  const Value symbols = rb_f_global_variables();
  for (long i = 0; vm.is_truthy(rb_ary_entry(symbols, i)); ++i) {
    const Id id = rb_sym2id(rb_ary_entry(symbols, i));
    const char* name = rb_id2name(id);
    // Reading Ruby's own punctuation variables can warn, and reading $FILENAME opens a file.
    if (!std::isalpha(static_cast<uint8_t>(name[1])) || strcmp(name, "$FILENAME") == 0) continue;
    Value value = vm.nil;
    without_raising([&] { value = rb_gv_get(name); });
    if (vm.is_object(value)) visit("", id, value);
  }
}

}  // namespace

void for_each_named_root(Marked& marked, const VisitRoot& visit) {
  visit_module(rb_cObject, visit);
  marked.for_each_module([&](Value module) {
    if (module != rb_cObject) visit_module(module, visit);
  });
  visit_globals(visit);
}

}  // namespace pagescope::gc::ruby
