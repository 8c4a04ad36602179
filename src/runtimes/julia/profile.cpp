#include "runtimes/profile.h"

#include "analysis/verdict/verdict.h"
#include "process/injection.h"
#include "runtimes/julia/julia_json.h"
#include "runtimes/julia/page_profile_file.h"
#include "runtimes/julia/page_profile_import.h"

namespace pagescope {

namespace {

// doc/advice.md says what each piece of advice gained when it was tried.
std::string julia_advice(const Finding& finding) {
  switch (finding.cause) {
    case Cause::fragmentation:
      if (finding.type && finding.type->name == "String")
        return "Keep a copy of each survivor, made once the batch is done: "
               "String(collect(codeunits(s))).";
      return "Copy the survivors once the batch is done (deepcopy), or store them inline in an "
             "immutable struct.";
    case Cause::garbage:
      return "Call GC.gc() once the work is done.";
    case Cause::malloc:
      if (!finding.saving) break;
      return "Call ccall(:malloc_trim, Cint, (Csize_t,), 0) after each batch.";
    case Cause::stacks:
      if (finding.has_idle_stacks)
        return "Finished tasks left their stacks for reuse. Call GC.gc() a few times.";
      return "Keep fewer tasks waiting at once: let a fixed number of them take jobs from a "
             "Channel.";
    case Cause::finalizers:
      return "Call finalize(x) when you are done with each: the collector does not see their C "
             "memory.";
    case Cause::mapped:
      if (!finding.owner || finding.owner->kind != format::owner_kind::kDead) break;
      return "Unmap each array when you are done with it: finalize(array.ref.mem), or before Julia "
             "1.11 finalize(array).";
    default:
      break;
  }
  return {};
}

class JuliaProfile final : public RuntimeProfile {
 public:
  JuliaProfile() {
    rank = 1;
    name = command = "julia";
    trivial_program = {"--startup-file=no", "-e", "1"};
    how_to_get = "use Julia 1.10 or 1.12 with its symbols intact, such as conda-forge's";
    own_files = {"/libjulia-internal"};
    page_sizes = {16U << 10};
    examples = {{"run", "-- julia app.jl"},
                {"run", "-o heap.pgs -- julia --project -t 4 app.jl input.csv"},
                {"doctor", "~/julia-1.10/bin/julia"}};
    before_counter = {"#"};  // var"#3#4"
    has_stack = "task";
    part_labels = {{format::part::kStacks, "task and thread stacks"},
                   {format::part::kFiles, "system image and libraries"}};
    code_type = "Method";
    importable = "a Julia page profile";
    exports = {{"julia-json", export_julia_json}};
  }

  // An installed package is in packages/NAME/SLUG, where the slug has five characters.
  void name_packages(Samples& samples) const override {
    constexpr size_t kSlugLength = 5;
    for (format::Frame& frame : samples.frames) {
      const std::string package = folder_after(frame.file, "/packages/");
      if (folder_after(frame.file, "/packages/" + package + '/').size() == kSlugLength)
        frame.package = package;
    }
  }

  void attach(const AttachRequest& request) const override {
    snapshot_by_injecting(
        request, {name, {"libpagescope-julia.so", "pagescope-probe"}, /*has_own_stacks=*/true});
  }

  std::string advice(const Finding& finding, const format::Commit& /*commit*/,
                     const std::optional<RegionHeap>& /*heap*/) const override {
    return julia_advice(finding);
  }

  FILE* import(const std::string& path, FILE* file, uint64_t size,
               std::string_view start) const override {
    return page_profile::starts_like_json(start) ? page_profile::open_as_capture(path, file, size)
                                                 : nullptr;
  }
};

const JuliaProfile kJulia;

}  // namespace

}  // namespace pagescope
