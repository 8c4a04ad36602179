// The payloads other than pages. Each is a protobuf message, so a reader skips unknown fields.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "format/attribution.h"
#include "format/compaction.h"
#include "format/events.h"
#include "format/heap.h"
#include "format/ledger.h"
#include "format/message.h"
#include "format/native.h"
#include "format/trigger.h"

namespace pagescope::format {

struct Process {
  std::string runtime;
  std::string version;
  uint64_t pid = 0;
  std::string host;
  uint64_t started_unix_ms = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.runtime);
    visit(2, self.version);
    visit(3, self.pid);
    visit(4, self.host);
    visit(5, self.started_unix_ms);
  }
};

struct Name {
  uint32_t id = 0;  // 0 is never listed: it is the unknown type
  std::string text;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.id);
    visit(2, self.text);
  }
};

struct Names {
  std::vector<Name> names;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.names);
  }
};

// The live bytes of a page with one object on it that are not in RSS: never touched, or in swap.
struct AbsentBytes {
  uint64_t page = 0;
  uint64_t bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.page);
    visit(2, self.bytes);
  }
};

struct NotResident {
  std::vector<AbsentBytes> pages;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.pages);
  }
};

// A flag or a variable that the process was given, of those that advice may be about.
struct Option {
  std::string name, value;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.name);
    visit(2, self.value);
  }
};

struct Commit {
  uint32_t chunks = 0;  // that the snapshot has before this one
  std::string trigger;  // see trigger.h
  bool exact = false;
  uint64_t time_us = 0;  // since the capture began
  std::optional<uint64_t> rss;
  std::optional<Ledger> ledger;
  std::optional<Compaction> compaction;
  std::vector<std::string> omissions{};  // a sentence for each kind of detail that was dropped
  std::vector<HeapTraits> heaps{};       // if none is listed, there is one
  std::vector<Option> options{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.chunks);
    visit(2, self.trigger);
    visit(3, self.exact);
    visit(4, self.time_us);
    visit(5, self.rss);
    visit(6, self.ledger);
    visit(7, self.compaction);
    visit(8, self.omissions);
    visit(9, self.heaps);
    visit(10, self.options);
  }
};

inline Trigger trigger_of(const Commit& commit) { return trigger_named(commit.trigger); }

}  // namespace pagescope::format
