#include "ruby/roots.h"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace pagescope::gc::ruby {
namespace {

// Adds read(id) for each symbol that `list` returns. One that Ruby refuses to read is left out.
template <class List, class Read>
void add_each(Roots& roots, const std::string& prefix, List list, Read read) {
  Value symbols = vm.nil;
  if (!without_raising([&] { symbols = list(); })) return;
  for (long i = 0; vm.is_truthy(rb_ary_entry(symbols, i)); ++i) {
    Id id = 0;
    Value value = vm.nil;
    without_raising([&] { value = read(id = rb_sym2id(rb_ary_entry(symbols, i))); });
    if (vm.is_object(value)) roots.emplace_back(prefix + rb_id2name(id), value);
  }
}

void add_module(Roots& roots, Value module) {
  const std::string name = vm.text_of(rb_class_path_cached(module));
  if (name.empty()) return;
  const Value only_own = 0;  // false
  add_each(
      roots, module == rb_cObject ? "" : name + "::",
      [&] { return rb_mod_constants(1, &only_own, module); },
      [&](Id id) {
        return vm.is_truthy(rb_autoload_p(module, id)) ? vm.nil : rb_const_get_at(module, id);
      });
  add_each(
      roots, name + '.', [&] { return rb_mod_class_variables(1, &only_own, module); },
      [&](Id id) { return rb_cvar_get(module, id); });
  std::vector<std::pair<Id, Value>> variables;
  rb_ivar_foreach(
      module,
      [](Id id, Value value, uintptr_t list) {
        guarded([&] { reinterpret_cast<decltype(variables)*>(list)->emplace_back(id, value); },
                say);
        return kContinue;
      },
      reinterpret_cast<uintptr_t>(&variables));
  for (const auto& [id, value] : variables)
    if (const char* text = rb_id2name(id); text && text[0] == '@' && text[1] != '@')
      roots.emplace_back(name + '.' + text, value);
}

// Reading Ruby's own punctuation variables can warn, and reading $FILENAME opens a file.
Value read_global(Id id) {
  const char* name = rb_id2name(id);
  const bool is_plain =
      std::isalpha(static_cast<uint8_t>(name[1])) && strcmp(name, "$FILENAME") != 0;
  return is_plain ? rb_gv_get(name) : vm.nil;
}

}  // namespace

Roots named_roots(const Marked& marked) {
  // A deprecated constant or an unset global would warn.
  struct Silence {
    Value verbose = std::exchange(*rb_ruby_verbose_ptr(), vm.nil);
    ~Silence() { *rb_ruby_verbose_ptr() = verbose; }
  } const silence;
  Roots roots;
  add_module(roots, rb_cObject);
  for (const Value module : marked.modules)
    if (module != rb_cObject) add_module(roots, module);
  add_each(roots, "", rb_f_global_variables, read_global);
  // The main script's locals are reachable through this, but they belong to the main thread.
  roots.erase(std::remove_if(roots.begin(), roots.end(),
                             [](const auto& root) { return root.first == "TOPLEVEL_BINDING"; }),
              roots.end());
  return roots;
}

}  // namespace pagescope::gc::ruby
