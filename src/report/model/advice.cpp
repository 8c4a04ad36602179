// doc/advice.md says what each piece of advice gained when it was tried.
#include "report/model/advice.h"

#include "report/model/native_explanation.h"
#include "runtimes/profile.h"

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
      return finding.suspects.empty() ? "Drop what you no longer need, or work in batches."
                                      : advice_on(finding.suspects.front());
    case Cause::free_heap:
      return "The runtime keeps this room on purpose, to reuse it.";
    case Cause::garbage:
      return "Run a full collection once the work is done.";
    case Cause::malloc:
      return finding.saving ? "Call malloc_trim(0) after each batch."
                            : "Trimming would return little: the holes lie between blocks in use.";
    case Cause::stacks:
      return "Keep fewer of them waiting at once.";
    case Cause::finalizers:
      return "Release each one when you are done with it.";
    case Cause::code:
      return "Look for code that is generated again and again.";
    case Cause::native:
      return "`pagescope report --by native` lists what owns it.";
    case Cause::mapped:
      return "`pagescope report --by mapping` lists the mappings, and what owns them.";
  }
  return {};
}

}  // namespace

std::string advice_on(const Suspect& suspect) {
  if (suspect.match) return suspect.match->fix;
  if (suspect.is_local)
    return "A function that is still running keeps all of this at once. Work in batches, or keep "
           "only the part that it needs.";
  return "No known mistake fits, so it may all be needed. If it is not, remove the entries that "
         "you are done with, or let go of the whole.";
}

std::string advice_for(const Finding& finding, const format::Commit& commit,
                       const std::optional<RegionHeap>& heap, const format::Process& process) {
  if (finding.match) return finding.match->fix;
  const auto& type = finding.type;
  if (finding.cause == Cause::fragmentation && type && !type->holders.empty() &&
      !type->holders.front().named && !commit.compaction)
    return "These objects are the runtime's own, so you cannot move them. Load and compile your "
           "code before the work that fills the heap.";
  const RuntimeProfile* profile = profile_of(process);
  std::string advice = profile ? profile->advice(finding, commit, heap) : "";
  if (advice.empty() && finding.owner) advice = advice_on_owner(finding);
  return advice.empty() ? generic_advice(finding) : advice;
}

std::string command_for_sites(const format::Process& process) {
  const RuntimeProfile* profile = profile_of(process);
  if (!profile) return {};
  return "pagescope run --sites -- " + profile->command + (profile->is_fallback ? "…" : " …");
}

}  // namespace pagescope
