// doc/reading-a-report.md says what each piece of advice gained when it was tried.
#include "report/advice.h"

namespace pagescope {
namespace {

std::string generic_advice(const Finding& finding) {
  switch (finding.cause) {
    case Cause::healthy:
    case Cause::unknown:
      return {};
    case Cause::fragmentation:
      return "Copy the survivors once the batch is done, so that they share fewer pages.";
    case Cause::humongous:
      return "Make these objects smaller, or size them to fill whole pages.";
    case Cause::live:
      return "Drop what you no longer need, put a bound on the container, or work in batches.";
    case Cause::garbage:
      return "Run a full collection once the work is done.";
    case Cause::malloc:
      return finding.saving ? "Call malloc_trim(0) after each batch."
                            : "Trimming would return little: the holes lie between blocks in use.";
    case Cause::stacks:
      return "Keep fewer tasks waiting at once.";
    case Cause::finalizers:
      return "Release each one when you are done with it.";
    case Cause::code:
      return "Look for code that is generated again and again.";
    case Cause::native:
      return "Look at C libraries and the compiler with a malloc profiler, such as heaptrack.";
  }
  return {};
}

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
      if (finding.saving)
        return "Finished tasks left their stacks for reuse. Call GC.gc() a few times.";
      return "Keep fewer tasks waiting at once: let a fixed number of them take jobs from a "
             "Channel.";
    case Cause::finalizers:
      return "Call finalize(x) when you are done with each: the collector does not see their C "
             "memory.";
    default:
      break;
  }
  return generic_advice(finding);
}

}  // namespace

std::string advice_for(const Finding& finding, std::string_view runtime) {
  return runtime == "julia" ? julia_advice(finding) : generic_advice(finding);
}

std::string command_for_sites(std::string_view runtime) {
  return runtime == "julia" ? "pagescope run --sites -- julia …" : "";
}

}  // namespace pagescope
