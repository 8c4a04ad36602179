// The holders and sites chunks: who keeps each page's live objects, and which code made them.
// A snapshot may have several of each. Their lists join in file order, and indices count from 0
// across all of them. `type` is a name id, and `page` is the address of one of the snapshot's
// pages.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "format/branches.h"
#include "format/frame.h"

namespace pagescope::format {

struct Holder {
  std::string root;     // Main.CACHE
  std::string path;     // Main.CACHE.keys[]; it starts with the root
  uint32_t branch = 0;  // its number in the tree of holders; 0 if there is no tree

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.root);
    visit(2, self.path);
    visit(3, self.branch);
  }
};

// Live objects of one type, on one page, with one holder. Those that no entry covers have no named
// holder.
struct Held {
  uint64_t page = 0;
  uint32_t type = 0;
  uint32_t holder = 0;
  uint32_t count = 0;
  uint64_t bytes = 0;      // 0 on a page with a slot size
  bool is_shared = false;  // another root, or group of roots, reaches them too

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.page);
    visit(2, self.type);
    visit(3, self.holder);
    visit(4, self.count);
    visit(5, self.bytes);
    visit(6, self.is_shared);
  }
};

// One of the sites' survivors again, with its holder.
struct HeldSample {
  uint64_t page = 0;
  uint32_t type = 0;
  uint32_t stack = 0;
  double count = 0;
  double bytes = 0;
  uint32_t holder = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.page);
    visit(2, self.type);
    visit(3, self.stack);
    visit(4, self.count);
    visit(5, self.bytes);
    visit(6, self.holder);
  }
};

struct Holders {
  std::vector<Holder> holders;
  std::vector<Held> held;
  std::vector<Branch> branches{};
  std::vector<Sharers> sharers{};
  std::vector<Sign> signs{};
  std::vector<HeldSample> samples{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.holders);
    visit(2, self.held);
    visit(3, self.branches);
    visit(4, self.sharers);
    visit(5, self.signs);
    visit(6, self.samples);
  }
};

struct Stack {
  std::vector<uint32_t> frames;  // innermost first; may be empty

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.frames);
  }
};

// More of the capture's stacks, which all its snapshots and every kind of sample share. It is in no
// snapshot.
struct Stacks {
  uint32_t first_frame = 0, first_stack = 0;  // how many the chunks before it list
  std::vector<Frame> frames;
  std::vector<Stack> stacks;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.first_frame);
    visit(2, self.first_stack);
    visit(3, self.frames);
    visit(4, self.stacks);
  }
};

// Sampled allocations of one type from one stack. `count` and `bytes` are already scaled by the
// chance of being sampled. An array's separate data has bytes and no count.
struct Sampled {
  uint64_t page = 0;  // 0 in Sites::allocated
  uint32_t type = 0;
  uint32_t stack = 0;
  double count = 0;
  double bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.page);
    visit(2, self.type);
    visit(3, self.stack);
    visit(4, self.count);
    visit(5, self.bytes);
  }
};

struct Sites {
  uint64_t rate = 0;          // about one allocation in this many was sampled; 1 is exact
  std::vector<Frame> frames;  // these two are only for a snapshot without shared stacks
  std::vector<Stack> stacks;
  std::vector<Sampled> survivors;
  std::vector<Sampled> allocated;  // since sampling began, dead or alive
  uint32_t shared_stacks = 0;      // it uses this many of the capture's Stacks, from the first on
  // Objects that were given a finalizer, by their types' bare names.
  std::vector<Sampled> finalizable{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.rate);
    visit(2, self.frames);
    visit(3, self.stacks);
    visit(4, self.survivors);
    visit(5, self.allocated);
    visit(6, self.shared_stacks);
    visit(7, self.finalizable);
  }
};

}  // namespace pagescope::format
