#include "julia/page_profile.h"

#include <array>
#include <cstdio>

#include "base/temporary_file.h"
#include "julia/adapter.h"
#include "julia/attribution/roots.h"
#include "julia/collector.h"
#include "julia/layout/library.h"
#include "julia/layout/shapes.h"
#include "julia/patch/detour.h"
#include "recorder/host/subprocess.h"
#include "recorder/marking/address_set.h"
#include "recorder/session/requests.h"

namespace pagescope::gc::julia {
namespace {

void write_to_stream(void* stream) {
  size_t (*write)(void*, const char*, size_t) = nullptr;
  bind_export(write, "ios_write");
  const std::string json = page_profile_json();
  if (write(stream, json.data(), json.size()) != json.size())
    throw Error("the page profile could not be written; is the stream closed, or the disk full?");
}

Address field_of(const Runtime& julia, Address object, std::string_view name) {
  return object + field_named(julia, julia.type_of(object), name).value().offset;
}

// The IOStream whose handle is `stream`, or 0. Compiled code keeps it among the task's locals,
// unless it is a constant.
Address find_stream(const Runtime& julia, void* stream) {
  Address found = 0;
  const auto look_at = [&](Address object) {
    const Address type = julia.type_of(object);
    if (type != julia.builtin.buffer_tag && name_in_base(julia, type) == "IOStream" &&
        load<void*>(field_of(julia, object, "handle")) == stream)
      found = object;
  };
  for (const Address local : locals_of(julia, julia.call.current_task())) look_at(local);
  std::vector<Address> modules{julia.builtin.main};
  AddressSet seen;
  for (size_t i = 0; i < modules.size() && !found; ++i)
    for_each_global(julia, modules[i], [&](Address /*name*/, Address value) {
      look_at(value);
      if (julia.type_of(value) == julia.builtin.module && seen.insert(value))
        modules.push_back(value);
    });
  return found;
}

// Profile locks the IOStream around its call, with no `finally`. An exception would leave it
// locked, and the thread's finalizers held back for good. Returns false if the IOStream is not
// found.
bool unlock_stream(void* stream) {
  const Runtime& julia = attach();
  const Address found = find_stream(julia, stream);
  if (!found || !load<bool>(field_of(julia, found, "_dolock"))) return found;
  Address (*symbol)(const char*) = nullptr;
  Address (*global)(Address, Address) = nullptr;
  Address (*call)(Address, Address) = nullptr;
  bind_export(symbol, "jl_symbol");
  bind_export(global, "jl_get_global");
  bind_export(call, "jl_call1");
  call(global(julia.builtin.base, symbol("unlock")), load(field_of(julia, found, "lock")));
  return true;
}

void take_page_profile(void* stream) {
  std::array<char, 1024> error{};  // jl_errorf does not unwind, so nothing here may need destroying
  guarded([&] { write_to_stream(stream); },
          [&](const char* reason) { snprintf(error.data(), error.size(), "%s", reason); });
  if (!error[0]) return;
  void (*throw_in_julia)(const char* format, ...) = nullptr;
  guarded(
      [&] {
        if (unlock_stream(stream)) bind_export(throw_in_julia, "jl_errorf");
      },
      [](const char* /*the first failure says more*/) {});
  throw_in_julia ? throw_in_julia("pagescope: %s", error.data()) : say(error.data());
}

}  // namespace

std::string page_profile_json() {
  const TemporaryFile capture;
  snapshot_to(capture.path(), adapter(Spelling::built_in), Trigger::api, false);
  return run_pagescope({"export", capture.path(), "--format", "julia-json", "-o", "-"});
}

void serve_built_in_page_profile() {
  if (void* built_in = find_export("jl_gc_take_page_profile"))
    replace(built_in, reinterpret_cast<void*>(take_page_profile));
}

}  // namespace pagescope::gc::julia
