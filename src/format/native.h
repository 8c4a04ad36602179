// The native chunk: what a snapshot found in malloc's heap and in the process's mappings. A
// snapshot has at most one. Owners are numbered from 1, in the order of their list.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pagescope::format {

// A Held entry whose page is at most this is about the owner with that number.
constexpr uint64_t kMaxOwners = 65535;

namespace owner_kind {
constexpr const char* kObject = "object";      // live objects of one type
constexpr const char* kCode = "code";          // the same, of a type that stands for bytecode
constexpr const char* kSymbols = "symbols";    // interned names, which the runtime never frees
constexpr const char* kDead = "dead";          // dead objects, whose finalizers have yet to run
constexpr const char* kGarbage = "garbage";    // dead objects, whose blocks the sweep will free
constexpr const char* kHeap = "heap";          // blocks that the heap's pages already count
constexpr const char* kLibrary = "library";    // one variable of a loaded file, or all its others
constexpr const char* kThreads = "threads";    // their stacks and registers
constexpr const char* kMappings = "mappings";  // mappings that have no owner themselves
constexpr const char* kUnreferenced = "unreferenced";  // nothing points to these: a leak
constexpr const char* kUnknown = "unknown";            // no owner was found, but there may be one
}  // namespace owner_kind

namespace mapping_kind {
constexpr const char* kLibrary = "library";  // a file with code in it
constexpr const char* kFile = "file";
constexpr const char* kShared = "shared";  // memory that other processes can map too
constexpr const char* kAnonymous = "anonymous";
constexpr const char* kHeap = "heap";
constexpr const char* kMalloc = "malloc";
// The other kinds are the keys of the ledger's parts, such as "stacks".
}  // namespace mapping_kind

struct Blocks {
  uint64_t count = 0;
  uint64_t bytes = 0;     // with the allocator's headers
  uint64_t resident = 0;  // of `bytes`
  uint64_t pinned = 0;    // free and resident, in the holes that these blocks keep open

  void operator+=(const Blocks& more) {
    count += more.count;
    bytes += more.bytes;
    resident += more.resident;
    pinned += more.pinned;
  }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.count);
    visit(2, self.bytes);
    visit(3, self.resident);
    visit(4, self.pinned);
  }
};

struct Owner {
  std::string kind;
  uint32_t type = 0;       // a name id, for objects
  std::string library{};   // a file's name, without its folder
  std::string variable{};  // as the symbol table spells it
  uint64_t objects = 0;
  Blocks blocks{};
  bool owns_mappings = false;  // so its blocks are mappings, and not from malloc

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.kind);
    visit(2, self.type);
    visit(3, self.library);
    visit(4, self.variable);
    visit(5, self.objects);
    visit(6, self.blocks);
    visit(7, self.owns_mappings);
  }
};

// The blocks in use of up to `size` bytes, and larger than those of the entry before.
struct BlockSize {
  uint64_t size = 0;
  Blocks blocks{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.size);
    visit(2, self.blocks);
  }
};

// One aligned stretch of malloc's memory, of Native::page_size bytes.
struct MallocPage {
  uint64_t address = 0;
  uint64_t used = 0, free = 0;
  uint64_t resident = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.address);
    visit(2, self.used);
    visit(3, self.free);
    visit(4, self.resident);
  }
};

// The resident bytes of one owner's blocks that one stack allocated, scaled up from the samples.
struct NativeSite {
  uint32_t owner = 0;  // 0 if owners were not looked for
  uint32_t stack = 0;
  uint64_t bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.owner);
    visit(2, self.stack);
    visit(3, self.bytes);
  }
};

// Mappings that are alike. All the entries add up to the ledger's RSS.
struct Mappings {
  std::string name;  // a file's path, or a library's name; empty for anonymous memory
  std::string kind;
  uint64_t count = 0;
  uint64_t rss = 0, pss = 0;
  uint32_t owner = 0, stack = 0;  // 0 if it is not known

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.name);
    visit(2, self.kind);
    visit(3, self.count);
    visit(4, self.rss);
    visit(5, self.pss);
    visit(6, self.owner);
    visit(7, self.stack);
  }
};

struct MallocTotals {
  uint64_t used = 0, free = 0;
  uint64_t used_resident = 0, free_resident = 0;
  std::optional<uint64_t> trimmable;  // of `free_resident`
  std::optional<uint64_t> retained;   // address space that it keeps, with no memory behind it

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.used);
    visit(2, self.free);
    visit(3, self.used_resident);
    visit(4, self.free_resident);
    visit(5, self.trimmable);
    visit(6, self.retained);
  }
};

struct Native {
  std::string allocator;
  std::optional<MallocTotals> totals;  // if the allocator could be read
  uint64_t header_bytes = 0;           // that a block has beyond what was asked for, on average
  std::vector<BlockSize> sizes;
  uint64_t page_size = 0;
  std::vector<MallocPage> pages;
  std::vector<Owner> owners;  // empty if they were not looked for
  std::vector<NativeSite> sites;
  std::vector<Mappings> mappings;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.allocator);
    visit(2, self.totals);
    visit(3, self.header_bytes);
    visit(4, self.sizes);
    visit(5, self.page_size);
    visit(6, self.pages);
    visit(7, self.owners);
    visit(8, self.sites);
    visit(9, self.mappings);
  }
};

}  // namespace pagescope::format
