// doc/advice.md says what each piece of advice gained when it was tried.
#include "report/advice.h"

#include <fmt/core.h>

#include "analysis/compaction.h"
#include "analysis/ledger.h"
#include "report/escape.h"
#include "report/java_advice.h"

namespace pagescope {
namespace {

constexpr uint64_t kManyArenas = 4;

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

std::string ruby_packing_advice(const std::optional<format::Compaction>& forecast) {
  std::string compact = "Call GC.compact once the batch is done.";
  if (!forecast) return compact + " `pagescope run --compaction` shows what it would free.";
  if (!frees_little(*forecast)) return compact;
  if (forecast->blockers.empty() || forecast->blocked_pages * 2 < forecast->pages_after)
    return "GC.compact would free little. Work in smaller batches, so that fewer pages are needed.";
  const format::Blocker& worst = forecast->blockers.front();
  return fmt::format(
      "GC.compact would free little: it cannot move {}{}. Keys of compare_by_identity hashes "
      "cannot move, nor can what some C extensions hold. Key such a hash by an id, then compact.",
      printable(worst.type), worst.holder.empty() ? "" : " in " + printable(worst.holder));
}

std::string ruby_malloc_advice(const std::optional<format::Ledger>& ledger) {
  const auto arenas =
      ledger ? find_amount(ledger->facts, format::fact::kMallocArenas) : std::nullopt;
  const std::string jemalloc = "with jemalloc (LD_PRELOAD=libjemalloc.so.2).";
  if (!arenas || arenas->value < kManyArenas) return "Try starting Ruby " + jemalloc;
  return "Threads each keep freed memory in an arena of their own. Start Ruby with "
         "MALLOC_ARENA_MAX=2, or " +
         jemalloc;
}

std::string ruby_advice(const Finding& finding, const format::Commit& commit) {
  switch (finding.cause) {
    case Cause::fragmentation:
      return ruby_packing_advice(commit.compaction);
    case Cause::live:
      return "Put a bound on the Hash or Array that holds it, or work in batches.";
    case Cause::garbage:
      return "Call GC.start once the work is done.";
    case Cause::malloc:
      return ruby_malloc_advice(commit.ledger);
    case Cause::stacks:
      return "Keep fewer threads and fibers waiting at once: let a fixed number of them take jobs "
             "from a Queue.";
    case Cause::native:
      return "Long strings, arrays and hashes keep their contents in malloc: see "
             "ObjectSpace.memsize_of_all. For C extensions, use a malloc profiler, such as "
             "heaptrack.";
    default:
      return generic_advice(finding);
  }
}

}  // namespace

std::string advice_for(const Finding& finding, const format::Commit& commit,
                       const std::optional<RegionHeap>& heap, const format::Process& process) {
  const std::string& runtime = process.runtime;
  if (runtime == "hotspot") {
    std::string advice = java_advice(finding, heap, humongous_in(heap, process.version));
    if (!advice.empty()) return advice;
  }
  if (runtime == "julia") return julia_advice(finding);
  if (runtime == "ruby") return ruby_advice(finding, commit);
  return generic_advice(finding);
}

std::string command_for_sites(std::string_view runtime) {
  if (runtime == "hotspot") return "pagescope run --sites -- java …";
  if (runtime != "julia" && runtime != "ruby") return {};
  return fmt::format("pagescope run --sites -- {} …", runtime);
}

}  // namespace pagescope
