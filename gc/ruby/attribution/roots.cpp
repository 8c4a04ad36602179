#include "ruby/attribution/roots.h"

#include <cctype>
#include <cstring>
#include <string>
#include <utility>

#include "ruby/attribution/backtrace.h"

namespace pagescope::gc::ruby {
namespace {

// The main script's locals are reachable through this, but they belong to the main thread.
Id top_level_name() {
  static const Id kName = rb_intern("TOPLEVEL_BINDING");
  return kName;
}

bool is_applications(const ConstantEntry& constant) {
  const std::string_view file = vm.view_of(constant.file);
  return constant.line > 0 && !is_rubys_file(file) && file.find("/gems/") == std::string_view::npos;
}

void visit_constants(Value module, const std::string& name, bool of_application,
                     const VisitRoot& visit) {
  const std::string prefix = module == rb_cObject ? "" : name + "::";
  for_each_constant(module, [&](Id id, const ConstantEntry& constant) {
    if (vm.is_object(constant.value) && id != top_level_name() &&
        is_applications(constant) == of_application)
      visit(prefix, id, constant.value);
  });
}

void visit_variables(Value module, const std::string& name, const VisitRoot& visit) {
  const std::string prefix = name + '.';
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
    const auto first = static_cast<uint8_t>(name[1]);
    const bool is_word = std::isalpha(first) || first >= 0x80 || (first == '_' && name[2]);
    if (!is_word || strcmp(name, "$FILENAME") == 0) continue;
    Value value = vm.nil;
    without_raising([&] { value = rb_gv_get(name); });
    if (vm.is_object(value)) visit("", id, value);
  }
}

}  // namespace

void for_each_named_root(Marked& marked, const VisitRoot& visit) {
  const auto for_each_module = [&](const auto& take) {
    take(rb_cObject, "Object");
    marked.for_each_module([&](Value module) {
      const std::string name = vm.text_of(rb_class_path_cached(module));
      if (module != rb_cObject && !name.empty()) take(module, name);
    });
  };
  for_each_module(
      [&](Value module, const std::string& name) { visit_constants(module, name, true, visit); });
  visit_globals(visit);
  for_each_module([&](Value module, const std::string& name) {
    visit_constants(module, name, false, visit);
    visit_variables(module, name, visit);
  });
}

Value top_level_binding() {
  Value binding = 0;
  for_each_constant(rb_cObject, [&](Id id, const ConstantEntry& constant) {
    if (id == top_level_name() && vm.is_object(constant.value)) binding = constant.value;
  });
  return binding;
}

}  // namespace pagescope::gc::ruby
