#include "runtimes/profile.h"

#include <fmt/core.h>

#include "analysis/pages/compaction.h"
#include "analysis/pages/ledger.h"
#include "analysis/verdict/verdict.h"
#include "process/injection.h"
#include "text/escape.h"

namespace pagescope {

namespace {

constexpr uint64_t kManyArenas = 4;

// doc/advice.md says what each piece of advice gained when it was tried.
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

std::string ruby_malloc_advice(const format::Commit& commit) {
  const std::optional<format::Ledger>& ledger = commit.ledger;
  const auto arenas =
      ledger ? find_amount(ledger->facts, format::fact::kMallocArenas) : std::nullopt;
  // Only glibc's arenas are counted, so without a count the allocator is taken to be jemalloc.
  if (!arenas &&
      option_of(commit, "MALLOC_CONF").value_or("").find("dirty_decay_ms") != std::string::npos)
    return "Work in smaller batches, so that less is freed at once.";
  if (!arenas)
    return "jemalloc returns freed memory after ten seconds, but only while it is being called. "
           "Start Ruby with MALLOC_CONF=dirty_decay_ms:0, which costs some speed.";
  const std::string jemalloc = "with jemalloc (LD_PRELOAD=libjemalloc.so.2).";
  if (arenas->value < kManyArenas || option_of(commit, "MALLOC_ARENA_MAX"))
    return "Try starting Ruby " + jemalloc;
  return "Threads each keep freed memory in an arena of their own. Start Ruby with "
         "MALLOC_ARENA_MAX=2, or " +
         jemalloc;
}

std::string ruby_advice(const Finding& finding, const format::Commit& commit) {
  switch (finding.cause) {
    case Cause::fragmentation:
      return ruby_packing_advice(commit.compaction);
    case Cause::garbage:
      return "Call GC.start once the work is done.";
    case Cause::malloc:
      return ruby_malloc_advice(commit);
    case Cause::stacks:
      return "Keep fewer threads and fibers waiting at once: let a fixed number of them take jobs "
             "from a Queue.";
    case Cause::code:
      return "Look for methods and templates that are compiled again and again, by eval or "
             "class_eval. Compile each once, and keep it.";
    default:
      return {};
  }
}

class RubyProfile final : public RuntimeProfile {
 public:
  RubyProfile() {
    rank = 2;
    name = command = "ruby";
    trivial_program = {"-e", "1"};
    how_to_get = "use CRuby 3.1, 3.3, 3.4 or 4.0, with its headers installed";
    examples = {{"doctor", "ruby"}};
    own_files = {"/libruby", "/bin/ruby"};
    page_sizes = {16U << 10, 64U << 10};
    part_labels = {{format::part::kStacks, "thread and fiber stacks"},
                   {format::part::kFiles, "Ruby and its libraries"}};
    code_type = "(imemo ment)";
    before_address = {":0x"};  // #<Class:0x00007f3a1c0a8b10>
  }

  // The folder goes in RUBYLIB because RUBYOPT cannot hold a path with spaces.
  std::vector<ListEntry> launch_variables(const std::filesystem::path& folder) const override {
    if (!std::filesystem::exists(folder / "ruby/pagescope/autostart.rb")) return {};
    return {{"RUBYLIB", folder / "ruby"}, {"RUBYOPT", "-rpagescope/autostart", ' '}};
  }

  // As in gems/rack-3.0.8/lib/rack.rb, or in Debian's vendor_ruby/rack/lint.rb.
  void name_packages(Samples& samples) const override {
    for (format::Frame& frame : samples.frames) {
      frame.package = folder_after(frame.file, "/gems/");
      if (frame.package.empty()) frame.package = folder_after(frame.file, "/vendor_ruby/");
    }
  }

  void attach(const AttachRequest& request) const override {
    snapshot_by_injecting(request, {name, {"ruby", "pagescope-probe"}, /*has_own_stacks=*/true});
  }

  std::string advice(const Finding& finding, const format::Commit& commit,
                     const std::optional<RegionHeap>& /*heap*/) const override {
    return ruby_advice(finding, commit);
  }
};

const RubyProfile kRuby;

}  // namespace

}  // namespace pagescope
