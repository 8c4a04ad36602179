#include "outside/outside_capture.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <set>

#include "base/error.h"
#include "base/mapping_kind.h"
#include "format/chunk.h"
#include "format/records.h"
#include "outside/anonymous_memory.h"
#include "runtimes/profile.h"

namespace pagescope::outside {
namespace {

namespace kind = format::mapping_kind;
namespace part = format::part;

constexpr uint64_t kLargestGuard = 1U << 20;
constexpr size_t kMostRows = 500;

class Survey {
 public:
  Survey(pid_t pid, const RuntimeProfile& profile)
      : memory_(pid), anonymous_(memory_, profile.page_sizes), has_heap_(!profile.is_fallback) {
    for_each_mapping(proc(pid) / "smaps", [&](const ProcMapping& mapping) {
      if (!mappings_.empty() && mappings_.back().end > mapping.start) return;  // listed twice
      mappings_.push_back(mapping);
      if (mapping.is_executable && !mapping.name.empty()) with_code_.insert(mapping.name);
      if (mapping.name.find("/libjemalloc") != std::string::npos) allocator_ = "jemalloc";
    });
    if (mappings_.empty())
      throw Error(fmt::format("process {} has ended, or is a kernel thread", pid));
    may_read_ = memory_.read<char>(mappings_.front().start).has_value();
    for (size_t i = 0; i < mappings_.size(); ++i) add(mappings_[i], i && is_guard_of(i));
  }

  format::Commit commit() const {
    format::Commit commit{
        1, format::name_of(format::Trigger::outside), true, 0, ledger_.rss, ledger_, {}};
    for (const auto& [key, bytes] : parts_)
      if (bytes || key == part::kOther)
        commit.ledger->parts.push_back(
            {std::string(key), bytes,
             key != part::kFiles && key != part::kMapped && key != part::kCode});
    if (may_read_ && allocator_ == "glibc")
      commit.ledger->facts.push_back({format::fact::kMallocArenas, 1 + anonymous_.arenas});
    if (!may_read_ && has_heap_) commit.ledger->unknown.emplace_back(part::kHeap);
    if (!may_read_ || allocator_ != "glibc")
      commit.ledger->unknown.insert(commit.ledger->unknown.end(),
                                    {part::kMallocUsed, part::kMallocFree});
    if (!may_read_)
      commit.omissions.emplace_back(
          "there is no permission to read this process's memory, so most of it is unexplained; run "
          "snap with sudo");
    if (anonymous_.ran_out_of_time)
      commit.omissions.emplace_back(
          "to be quick, only some of its anonymous pages were looked at, so the unexplained part "
          "may have blocks from malloc in it");
    return commit;
  }

  format::Native native() const {
    format::Native native;
    native.allocator = allocator_;
    for (const auto& [key, row] : rows_) native.mappings.push_back(row);
    std::stable_sort(native.mappings.begin(), native.mappings.end(),
                     [](const auto& a, const auto& b) { return a.rss > b.rss; });
    std::map<std::string, format::Mappings> rest;  // by kind
    for (; native.mappings.size() > kMostRows; native.mappings.pop_back()) {
      const format::Mappings& last = native.mappings.back();
      format::Mappings& others = rest[last.kind];
      others = {"(others)", last.kind, others.count + last.count, others.rss + last.rss,
                others.pss + last.pss};
    }
    for (const auto& [its_kind, others] : rest) native.mappings.push_back(others);
    return native;
  }

 private:
  // The unreadable page below a stack.
  bool is_guard_of(size_t index) const {
    const ProcMapping& before = mappings_[index - 1];
    return before.end == mappings_[index].start && !before.is_readable &&
           before.name.rfind('/', 0) != 0 && before.end - before.start <= kLargestGuard;
  }

  void add(const ProcMapping& mapping, bool follows_guard) {
    ledger_.swapped += mapping.swapped;
    if (!mapping.resident) return;
    ledger_.rss += mapping.resident;
    ledger_.pss = ledger_.pss.value_or(0) + mapping.proportional;
    const auto add_whole = [&](const char* key, const char* its_kind) {
      add_part(mapping, key, its_kind, mapping.resident);
    };
    const MappingKind listed = kind_of(mapping);
    switch (with_code_.count(mapping.name) ? kind_beside_code(listed, mapping.name) : listed) {
      case MappingKind::library:
        return add_whole(part::kFiles, kind::kLibrary);
      case MappingKind::file:
        return add_whole(part::kMapped, kind::kFile);
      case MappingKind::shared:
        return add_whole(part::kMapped, kind::kShared);
      case MappingKind::code:
        return add_whole(part::kCode, part::kCode);
      case MappingKind::main_stack:
        return add_whole(part::kStacks, part::kStacks);
      case MappingKind::vast:
        return add_whole(part::kOther, kind::kAnonymous);
      case MappingKind::main_heap:
        if (!may_read_) return add_whole(part::kMalloc, kind::kMalloc);
        [[fallthrough]];
      default:
        add_anonymous(mapping, follows_guard);
    }
  }

  void add_anonymous(const ProcMapping& mapping, bool follows_guard) {
    uint64_t rest = mapping.resident;
    for (const auto& [key, found] :
         may_read_ ? anonymous_.uses_of(mapping, follows_guard) : Uses()) {
      const uint64_t bytes = std::min(rest, found);  // the process has run on since smaps was read
      add_part(mapping, key, key == part::kHeap || key == part::kStacks ? key : kind::kMalloc,
               bytes);
      rest -= bytes;
    }
    add_part(mapping, part::kOther, kind::kAnonymous, rest);
  }

  void add_part(const ProcMapping& mapping, std::string_view key, std::string_view its_kind,
                uint64_t bytes) {
    parts_[key] += bytes;
    if (!bytes) return;
    std::string name = mapping.name == "/dev/zero" ? "" : mapping.name;
    if (key == part::kFiles) name.erase(0, name.rfind('/') + 1);
    format::Mappings& row =
        rows_.try_emplace({name, its_kind}, format::Mappings{name, std::string(its_kind)})
            .first->second;
    ++row.count;
    row.rss += bytes;
    row.pss +=
        static_cast<uint64_t>(static_cast<double>(bytes) / static_cast<double>(mapping.resident) *
                              static_cast<double>(mapping.proportional));
  }

  const ProcessMemory memory_;
  AnonymousMemory anonymous_;
  const bool has_heap_;
  bool may_read_ = false;
  std::vector<ProcMapping> mappings_;
  std::set<std::string> with_code_;
  std::string allocator_ = "glibc";

  format::Ledger ledger_;
  Uses parts_;
  std::map<std::pair<std::string, std::string_view>, format::Mappings> rows_;
};

}  // namespace

std::string capture_of(pid_t pid) {
  using format::ChunkKind;
  const RuntimeProfile& profile = profile_of_running(pid);
  const Survey survey(pid, profile);
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), HOST_NAME_MAX);
  const auto now = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  const format::Process process{profile.name, "", static_cast<uint64_t>(pid), host.data(),
                                static_cast<uint64_t>(now.count())};
  return format::encode_file_header() +
         format::encode_chunk(ChunkKind::process, 0, format::encode(process)) +
         format::encode_chunk(ChunkKind::native, 1, format::encode(survey.native())) +
         format::encode_chunk(ChunkKind::commit, 1, format::encode(survey.commit())) +
         format::encode_chunk(ChunkKind::end, 0, "");
}

}  // namespace pagescope::outside
