// The model that every analysis reads. Its size follows the number of pages, not of objects.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "format/attribution.h"
#include "format/native.h"
#include "format/pages.h"
#include "model/page_kind.h"
#include "model/type_table.h"

namespace pagescope {

using Bytes = uint64_t;

constexpr Bytes kSmallestRegion = Bytes{1} << 20;  // of a heap whose regions can be resized

// One type's objects on one page.
struct Tally {
  TypeId type = TypeId::unknown;
  uint32_t live = 0;
  uint32_t garbage = 0;
  Bytes live_bytes = 0;
  Bytes garbage_bytes = 0;
};

enum class HolderId : uint32_t { unnamed = 0 };
enum class StackId : uint32_t {};

constexpr size_t index_of(HolderId holder) { return static_cast<size_t>(holder); }
constexpr size_t index_of(StackId stack) { return static_cast<size_t>(stack); }

constexpr const char* kUnnamedHolder = "(the runtime)";

// One type's live objects on one page that have the same holder.
struct HeldShare {
  TypeId type = TypeId::unknown;
  HolderId holder = HolderId::unnamed;
  uint32_t live = 0;  // 0 on a page that counts no objects
  Bytes live_bytes = 0;
};

// One type's allocations from one stack, scaled up from the samples.
struct SampledShare {
  TypeId type = TypeId::unknown;
  StackId stack{};
  double count = 0;
  double bytes = 0;
};

struct Samples {
  uint64_t rate = 1;  // about one allocation in this many was sampled
  std::vector<format::Frame> frames;
  std::vector<format::Stack> stacks;    // by StackId
  std::vector<SampledShare> allocated;  // dead or alive
  // Objects that were given a finalizer, by bare type name.
  std::vector<SampledShare> finalizable{};
};

// A sampled share of survivors, with who holds them.
struct HeldSample : SampledShare {
  HolderId holder = HolderId::unnamed;
  uint32_t branch = 0;
};

struct Page {
  format::PageHeader header{};
  uint32_t live = 0;
  Bytes live_bytes = 0;
  Bytes garbage_bytes = 0;
  Bytes nonresident_bytes = 0;  // of live_bytes; known only of a large object's own page
  std::vector<Tally> tallies;   // in order of type
  std::string slots;            // for format::decode_slots; kept only with Detail::slots
  // If holders were traced, they add up to the tallies. In order of type, then of holder.
  std::vector<HeldShare> held;
  std::vector<SampledShare> sampled;     // survivors
  std::vector<HeldSample> held_samples;  // those of them that a named root holds
};

// What the objects of one owner, with one holder, keep in malloc or in mappings.
struct NativeShare {
  uint32_t owner = 0;  // its place in the list of owners
  HolderId holder = HolderId::unnamed;
  uint64_t objects = 0;
  Bytes bytes = 0;
};

struct NativeMemory : format::Native {
  std::vector<TypeId> owner_types;  // one for each owner
  std::vector<NativeShare> held;
};

// One type's objects at one branch, and what they keep outside their heap.
struct BranchShare {
  TypeId type = TypeId::unknown;
  uint64_t objects = 0;
  Bytes bytes = 0;
  // All three are parts of `bytes`.
  Bytes shared_bytes = 0, native_bytes = 0, nonresident_bytes = 0;
};

struct Sign : format::Sign {
  TypeId type_id = TypeId::unknown;
};

// A step in the tree of holders, as it was recorded. HolderTree joins those that are alike.
struct Branch : format::Branch {
  HolderId holder = HolderId::unnamed;  // if it has objects
  std::vector<BranchShare> shares{};
  std::vector<format::Sharers> sharers{};
  std::vector<Sign> signs{};
};

enum class Detail : uint8_t { tallies, slots };

struct Snapshot {
  TypeTable types;
  std::vector<Page> pages;              // in order of address
  std::vector<format::Holder> holders;  // by HolderId; empty if they were not traced
  std::optional<Samples> samples;
  // The live objects that some region size would make humongous: how many there are of each size.
  std::map<Bytes, uint64_t> big_objects;
  std::vector<std::string> warnings{};  // a sentence for each kind of detail that could not be read
  std::optional<NativeMemory> native = std::nullopt;
  std::vector<Branch> branches{};  // by number, so the first is blank; empty if there is no tree
};

}  // namespace pagescope
