#include "julia/page_profile.h"

#include <array>
#include <cstdio>

#include "base/temporary_file.h"
#include "julia/adapter.h"
#include "julia/layout/library.h"
#include "julia/patch/detour.h"
#include "recorder/host/subprocess.h"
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

void take_page_profile(void* stream) {
  std::array<char, 1024> error{};  // jl_error does not unwind, so nothing here may need destroying
  void (*throw_in_julia)(const char*) = nullptr;
  guarded(
      [&] {
        bind_export(throw_in_julia, "jl_error");
        write_to_stream(stream);
      },
      [&](const char* reason) { snprintf(error.data(), error.size(), "pagescope: %s", reason); });
  if (error[0] && throw_in_julia) throw_in_julia(error.data());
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
