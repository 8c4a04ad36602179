// Why a process holds the memory it does.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/blame/types.h"
#include "analysis/native/owners.h"
#include "analysis/verdict/suspect.h"
#include "format/events.h"
#include "format/records.h"

namespace pagescope {

enum class Cause : uint8_t {
  healthy,
  unknown,
  fragmentation,
  humongous,
  live,
  garbage,
  malloc,
  stacks,
  finalizers,
  code,
  native,
  mapped,
  free_heap,
};

// As scripts see it.
const char* name_of(Cause cause);

// The bytes by which a type, holder or site answers for that cause.
template <class Row>
Bytes blame_of(const Row& usage, Cause cause) {
  return cause == Cause::live ? resident_bytes_of(usage) : usage.pinned_bytes;
}

struct Finding {
  Cause cause = Cause::unknown;
  Bytes bytes = 0;
  Bytes precedence = 0;  // added to `bytes` when the causes are put in order
  bool estimated = false;
  bool is_shared = false;    // `bytes` counts shared memory once, and the type's figures do not
  bool is_gathered = false;  // from parts of several causes
  bool in_heap = false;      // the cause is unknown because no page was looked into
  // The type with most of those bytes. Its holders and sites are ranked by them too.
  std::optional<TypeUsage> type;
  std::optional<OwnerUsage> owner;          // in place of `type`, for memory outside the heap
  std::optional<format::Amount> finalized;  // the commonest type whose finalizers ran
  std::optional<uint64_t> tasks;
  bool has_idle_stacks = false;  // enough of the stacks are only kept for reuse

  std::vector<Suspect> suspects;  // the largest first
  std::optional<Match> match;     // the first suspect's, if there are suspects
  std::optional<Site> site;
  // What following the advice would return, if the capture shows that to be worth having.
  std::optional<Bytes> saving;
  bool saves_heap = false;  // so it is room under the heap's limit, which RSS need not follow
};

// The owner's top line, unless the finding's pattern names a line of its own.
inline const NativeLine* native_line_of(const Finding& finding) {
  const bool has_own = finding.match && finding.match->site;
  return finding.owner && !finding.owner->sites.empty() && !has_own ? &finding.owner->sites.front()
                                                                    : nullptr;
}

struct Verdict : Finding {
  std::vector<Finding> next;  // the other causes that matter, largest first
};

// `types` are all those of the snapshot.
Verdict judge(const format::Commit& commit, const Snapshot& snapshot,
              const std::vector<TypeUsage>& types, const format::Process& process = {});

// For a snapshot of a program that went on to run out of memory. It is never healthy: if nothing
// in the snapshot is large beside the limit, the cause is unknown.
Verdict judge_death(const format::Ending& death, const format::Commit& commit,
                    const Snapshot& snapshot, const std::vector<TypeUsage>& types,
                    const format::Process& process);

// The verdict on many processes. Each is judged alone, and only the causes that matter in it are
// added up: so small amounts never add up to a problem, and healthy processes never hide one.
class VerdictSum {
 public:
  void add(const Verdict& verdict);
  // `own_share` is how much of their summed RSS is left once shared pages count only once.
  Verdict finish(double own_share = 1) &&;

 private:
  struct Remedy {
    Finding worst;
    Bytes bytes = 0;
    std::optional<Bytes> saving;
  };
  struct CauseSum {
    Finding finding;
    std::map<std::string, Remedy> remedies;  // by holder, type or owner
    std::vector<TypeUsage> types;
    std::vector<OwnerUsage> owners;
    std::vector<format::Amount> finalized;
  };
  void add_finding(const Finding& found);

  std::map<Cause, CauseSum> by_cause_;
  bool all_healthy_ = true;
};

// Whether RSS or live bytes were so far above those at `end` that the peak needs explaining.
bool stands_out(const format::Commit& peak, const format::Commit& end);
// Whether the garbage at the end is just what was in use at the peak, which is then the answer.
bool is_left_from(const Verdict& peak, const Verdict& end);
// If so, both get the peak's holder, line and pattern, and the saving that the garbage shows.
// `later_growth` is how many times RSS grew after the peak's snapshot.
void blame_leftovers(Verdict& peak, Verdict& end, double later_growth);

}  // namespace pagescope
