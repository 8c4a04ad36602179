#include "julia/layout/library.h"

#include <dlfcn.h>

#include <sstream>

#include "recorder/guard.h"
#include "recorder/host/subprocess.h"

namespace pagescope::gc::julia {
namespace {

Error missing(const std::string& name) {
  return Error{"this Julia build has no " + name + "; use a build that the README lists"};
}

template <class Value>
Value first_of(const std::map<std::string, Value>& table, Library::Names names) {
  for (const char* name : names)
    if (const auto found = table.find(name); found != table.end()) return found->second;
  return {};
}

}  // namespace

LoadedFile find_internals() {
  LoadedFile found = loaded_file_named("/libjulia-internal");
  if (!found) throw Error("this process has not loaded libjulia-internal");
  return found;
}

void* find_export(const std::string& name) {
  static void* const library = dlopen(find_internals().path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  // The `ijl_` spelling is the function itself; libjulia's `jl_` only jumps to it.
  void* function = dlsym(library, ("i" + name).c_str());
  return function ? function : dlsym(library, name.c_str());
}

void* exported(const std::string& name) {
  void* address = find_export(name);
  if (!address) throw missing(name);
  return address;
}

Library::Library(Names symbols, Names structs) {
  const LoadedFile loaded = find_internals();
  std::vector<std::string> query;
  // An exported symbol shows whether the file on disk is still the one that was loaded.
  constexpr const char* kWitness = "ijl_gc_collect";
  query.push_back(std::string("symbol:") + kWitness);
  for (const char* name : symbols) query.push_back(std::string("symbol:") + name);
  for (const char* name : structs) query.push_back(std::string("struct:") + name);

  std::istringstream lines(run_probe(loaded.path, query));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string kind;
    std::string name;
    uint64_t first = 0;
    uint32_t second = 0;
    words >> kind >> name >> first >> second;
    if (kind == "symbol") symbols_[name] = loaded.base + first;
    if (kind != "field") sizes_[name] = kind == "struct" ? first : second;
    if (kind == "field") fields_[name] = {static_cast<uint32_t>(first), second};
  }
  if (symbol({kWitness}) != reinterpret_cast<Address>(exported("jl_gc_collect")))
    throw Error(loaded.path + " has changed since Julia loaded it; restart Julia");
}

Address Library::find_symbol(Names names) const { return first_of(symbols_, names); }

Address Library::symbol(Names names) const {
  const Address address = find_symbol(names);
  if (!address) throw missing(*names.begin());
  return address;
}

Field Library::find_field(Names names) const { return first_of(fields_, names); }

Field Library::field(Names names) const {
  const Field found = find_field(names);
  if (!found) throw missing(*names.begin());
  return found;
}

uint64_t Library::size_of(const char* name) const {
  const uint64_t size = first_of(sizes_, {name});
  if (!size) throw missing(name);
  return size;
}

}  // namespace pagescope::gc::julia
