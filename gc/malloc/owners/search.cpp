#include "malloc/owners/search.h"

#include <pthread.h>
#include <sys/prctl.h>

#include <cstring>

#include "malloc/owners/registers.h"
#include "recorder/host/local_symbols.h"

namespace pagescope::gc {
namespace {

namespace kind = format::owner_kind;
using Mark = BlockIndex::Mark;

// A variable that keeps fewer bytes is folded into its library. A postponed block is larger, so its
// owner is never folded away.
constexpr uint64_t kLeastNamedVariable = 64U << 10;
constexpr uint64_t kLargeData = 16U << 20;  // of one file, such as a system image
constexpr uint64_t kMostStaticThreadData = 1U << 20;
constexpr uint64_t kMostTableHeader = 80;
// Each further look is taken only while this much has no owner.
constexpr uint64_t kWorthAnotherLook = 1U << 20;
constexpr uint64_t kWorthStoppingThreads = 4U << 20;

const char* kind_of(Claim claim) {
  switch (claim) {
    case Claim::pool:
    case Claim::code:
      return kind::kCode;
    case Claim::symbols:
      return kind::kSymbols;
    case Claim::finalizable:
      return kind::kDead;
    case Claim::garbage:
      return kind::kGarbage;
    default:
      return kind::kObject;
  }
}

bool is_on_own_thread() {
  std::array<char, 16> name{};
  prctl(PR_GET_NAME, name.data());
  return std::strcmp(name.data(), "pagescope") == 0;
}

class Search : OwnerSearch {
 public:
  explicit Search(const OwnerSearch& search)
      : OwnerSearch(search), claims_(ledger.residency(), index, pieces, accounts) {}

  const char* run() {
    open_accounts();
    claim_data(offers.data, heap_);
    claim_stretches();
    claim_pools();
    reserve_what_roots_point_to();
    for (const Claim claim : {Claim::object, Claim::code, Claim::cleaner}) claim_offers(claim);
    for (size_t file = 0; file < files.size(); ++file)
      if (!has_large_data(files[file])) claim_variables(file);
    claim_data(offers.garbage_data, accounts.open({kind::kGarbage}));
    for (const Claim claim : {Claim::finalizable, Claim::garbage}) claim_offers(claim);
    claim_stacks();
    claim_from_unowned_mappings();
    const char* omission = look_further();
    charge_the_rest();
    return omission;
  }

 private:
  bool lacks_owners(uint64_t bytes) const { return used_bytes >= claims_.claimed_bytes() + bytes; }
  static bool is_ours(const LoadedFile& file) {
    return file.extent.contains(reinterpret_cast<uint64_t>(&find_owners));
  }
  static bool has_large_data(const LoadedFile& file) {
    return std::any_of(file.writable.begin(), file.writable.end(),
                       [](Range data) { return data.size() >= kLargeData; });
  }

  void open_accounts() {
    offers.apply_reclassifications();
    for (const Offers::Group& group : offers.groups)  // so a group's owner is its number plus 1
      accounts.open({kind_of(group.claim), group.type});
    heap_ = accounts.open({kind::kHeap});
    threads_ = accounts.open({kind::kThreads});
    for (const LoadedFile& file : files) {
      libraries_.push_back(
          accounts.open({kind::kLibrary, 0, is_ours(file) ? "this profiler" : file.name()}));
      claims_.begin(libraries_.back());
      for (const Range data : file.writable)  // the variables that start as zeros are anonymous
        pieces.for_each_in(data, [&](MappedPieces::Piece& piece) { claims_.claim_alone(piece); });
    }
  }

  void claim_data(PointerSet& data, uint32_t owner) {
    claims_.begin(owner);
    data.for_each([&](uint64_t address) {
      if (const BlockIndex::Block block = index.find(address)) claims_.claim_alone(block);
    });
  }

  // Charges the latest claim to its object.
  void settle(uint32_t owner, uint64_t object, bool may_be_new = true) {
    const Claims::Gain& gain = claims_.gain();
    if (!object || (!gain.in_blocks && !gain.mapped)) return;
    const bool is_new = may_be_new && std::exchange(last_object_, object) != object;
    const pagescope_name type = accounts[owner].type;
    if (gain.mapped) {
      accounts[gain.owner_of_mappings].objects += is_new;
      owned.add(object, type, gain.owner_of_mappings, true, gain.mapped);
    }
    if (!gain.in_blocks) return;
    accounts[owner].objects += is_new;
    if (!owned.add(object, type, owner, false, gain.in_blocks))
      note_unlisted(owner, is_new, gain.in_blocks);
  }

  void note_unlisted(uint32_t owner, uint64_t objects, uint64_t bytes) {
    auto& [all_objects, all_bytes] = unlisted_[owner];
    all_objects += objects;
    all_bytes += bytes;
    if (all_objects && accounts[owner].kind == kind::kObject)
      owned.set_average(accounts[owner].type, owner, all_bytes / all_objects);
  }

  void claim_stretches() {
    for (const Offers::Stretch& stretch : offers.stretches) {
      claims_.begin(stretch.group + 1, stretch.object);
      if (const BlockIndex::Block block = index.find(stretch.range.start))
        claims_.claim_alone(block);
      else
        pieces.for_each_in(stretch.range, [&](auto& piece) { claims_.claim_alone(piece); });
      settle(stretch.group + 1, stretch.object);
    }
  }

  void claim_pools() {
    for (const Offers::Pointer& pointer : offers.pointers) {
      if (offers.groups[pointer.group].claim != Claim::pool) continue;
      claims_.begin(pointer.group + 1);
      claims_.claim_list(pointer.address);
    }
  }

  // Without this, the first object with a pointer to the runtime's own state would be charged for
  // all of it.
  void reserve_what_roots_point_to() {
    const auto reserve = [&](uint64_t word) { claims_.reserve(word); };
    for (const Offers::Pointer& pointer : offers.pointers) reserve(pointer.address);
    for (Offers::Group& group : offers.groups)
      if (group.unlisted) group.unlisted->for_each(reserve);
    for (const LoadedFile& file : files)
      if (!has_large_data(file))
        for_each_variable(file, [&](uint64_t /*offset*/, bool, uint64_t word) { reserve(word); });
  }

  void claim_offers(Claim claim) {
    for (const Offers::Pointer& pointer : offers.pointers) {
      if (offers.groups[pointer.group].claim != claim) continue;
      claims_.begin(pointer.group + 1, pointer.object);
      claims_.claim(pointer.address);
      settle(pointer.group + 1, pointer.object);
    }
    for (uint32_t number = 0; number < offers.groups.size(); ++number) {
      const Offers::Group& group = offers.groups[number];
      if (group.claim != claim || !group.unlisted) continue;
      claims_.begin(number + 1);
      group.unlisted->for_each([&](uint64_t address) { claims_.claim(address); });
      accounts[number + 1].objects += group.unlisted_objects;
      note_unlisted(number + 1, group.unlisted_objects, claims_.gain().in_blocks);
    }
  }

  // Calls visit(offset, is_thread_local, word). The thread-local variables of the files that were
  // loaded at the start are at one distance below every thread's record.
  template <class Visit>
  void for_each_variable(const LoadedFile& file, Visit visit) {
    for (const Range data : file.writable)
      claims_.for_each_pointer(
          {std::max(data.start, file.read_only.end), data.end},
          [&](uint64_t at, uint64_t word) { visit(at - file.base, false, word); });
    const uint64_t distance = pthread_self() - file.thread_local_data.start;
    if (!file.thread_local_data.size() || distance > kMostStaticThreadData) return;
    for (const ThreadStack& thread : ledger.thread_stacks().stacks) {
      if (!thread.record) continue;
      const uint64_t start = thread.record - distance;
      claims_.for_each_pointer({start, start + file.thread_local_data.size()},
                               [&](uint64_t at, uint64_t word) { visit(at - start, true, word); });
    }
  }

  void claim_variables(size_t number) {
    const uint32_t library = libraries_[number];
    std::optional<VariableNames> names;
    const VariableNames::Variable* current = nullptr;
    uint32_t owner = library;
    const auto finish_variable = [&] {
      if (owner != library && accounts[owner].blocks.bytes < kLeastNamedVariable)
        accounts.fold(owner, library);
    };
    for_each_variable(files[number], [&](uint64_t offset, bool is_thread_local, uint64_t word) {
      if (!claims_.is_unowned(word)) return;
      if (!names) names.emplace(is_ours(files[number]) ? LoadedFile() : files[number]);
      if (const auto* variable = names->at(offset, is_thread_local); variable != current) {
        finish_variable();
        current = variable;
        owner = !variable ? library
                          : accounts.open({kind::kLibrary, 0, accounts[library].library,
                                           names->name_of(*variable)});
      }
      claims_.begin(owner);
      claims_.claim(word);
    });
    finish_variable();
  }

  void claim_stacks() {
    const auto here = reinterpret_cast<uint64_t>(__builtin_frame_address(0));
    claims_.begin(threads_);
    for (const ThreadStack& stack : ledger.thread_stacks().stacks) {
      Range in_use{stack.in_use_from, stack.range.end};
      if (stack.range.contains(here))
        in_use.start = !is_on_own_thread() ? here : stack.record ? stack.record : in_use.end;
      claims_.claim_all_from(in_use);
    }
  }

  void claim_from_unowned_mappings() {
    claims_.begin(accounts.open({kind::kMappings}));
    claims_.claims_mappings = false;  // or each that points into itself would be its own owner
    pieces.for_each([&](const MappedPieces::Piece& piece) {
      if (!piece.owner && piece.mapping->may_hold_pointers && lacks_owners(1))
        claims_.claim_all_from(piece.range);
    });
    claims_.claims_mappings = true;
  }

  // Searches the places that are slow to read, or that seldom have the only pointer to anything.
  const char* look_further() {
    claims_.may_postpone = false;
    for (const Claims::Postponed& large : claims_.postponed) {
      if (!lacks_owners(kWorthAnotherLook)) return nullptr;
      claims_.begin(large.owner, large.object);
      claims_.claim_all_from(large.range);
      settle(large.owner, large.object, false);
    }
    claims_.begin(heap_);
    if (lacks_owners(kWorthAnotherLook))
      offers.data.for_each([&](uint64_t address) {
        if (const auto block = index.find(address); block && block.facts.size <= kMostTableHeader)
          claims_.claim_all_in(block);
      });
    for (size_t file = 0; file < files.size(); ++file)
      if (has_large_data(files[file]) && lacks_owners(kWorthAnotherLook)) claim_variables(file);
    claims_.begin(accounts.open({kind::kCode}));
    for (const Range code : ledger.code())
      if (lacks_owners(kWorthAnotherLook)) claims_.claim_all_from(code);
    claims_.begin(threads_);
    for (const Range stack : ledger.task_stacks())
      if (!is_thread_stack(stack) && lacks_owners(kWorthAnotherLook)) claims_.claim_all_from(stack);
    claims_.begin(accounts.open({kind::kUnknown}));
    if (lacks_owners(kWorthAnotherLook)) claims_.claim_all_new_since_ledger();
    return lacks_owners(kWorthStoppingThreads) ? claim_registers() : nullptr;
  }

  bool is_thread_stack(Range range) const {
    const std::vector<ThreadStack>& stacks = ledger.thread_stacks().stacks;
    const auto first = std::partition_point(stacks.begin(), stacks.end(), [&](const auto& stack) {
      return stack.range.end <= range.start;
    });
    return first != stacks.end() && first->range.start < range.end;
  }

  // The threads have gone on since their stacks and variables were read, so those are read again.
  const char* claim_registers() {
    const auto registers = read_registers(ledger.thread_stacks().states);
    if (!registers)
      return "this system does not let the profiler read the registers of threads, so a block "
             "that only a register points to is shown as unreferenced";
    claims_.begin(threads_);
    for (const user_regs_struct& thread : *registers) {
      const auto first = reinterpret_cast<uint64_t>(&thread);
      for (uint64_t at = first; at < first + sizeof thread; at += 8) claims_.claim(load(at));
      for (const ThreadStack& stack : ledger.thread_stacks().stacks)
        if (stack.range.contains(thread.rsp))
          claims_.claim_all_from({thread.rsp - kRedZone, stack.range.end});
    }
    for (size_t file = 0; file < files.size(); ++file)
      if (!has_large_data(files[file])) claim_variables(file);
    return nullptr;
  }

  void charge_the_rest() {
    const auto claim = [&](const BlockIndex::Block& block) { claims_.claim_alone(block); };
    // A variable pointed to these, and then changed.
    claims_.begin(threads_);
    index.for_each(Mark::reserved, [&](const auto& block) { claims_.claim(block.start); });
    // Where the kernel lets us read nothing, not even this, no root was seen.
    const bool can_read =
        OwnAddressSpace().read<uint32_t>(reinterpret_cast<uint64_t>(&heap_)).has_value();
    const bool has_seen_all = can_read && pieces.is_whole() && !ledger.residency().swapped();
    claims_.begin(accounts.open({has_seen_all ? kind::kUnreferenced : kind::kUnknown}));
    index.for_each(Mark::unclaimed, claim);
  }

  Claims claims_;
  uint32_t heap_ = 0, threads_ = 0;
  std::vector<uint32_t> libraries_;  // the owner for each file
  uint64_t last_object_ = 0;
  std::map<uint32_t, std::pair<uint64_t, uint64_t>> unlisted_;  // objects and bytes, by owner
};

}  // namespace

const char* find_owners(const OwnerSearch& search) { return Search(search).run(); }

}  // namespace pagescope::gc
