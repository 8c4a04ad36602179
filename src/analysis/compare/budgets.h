// Limits on a snapshot's memory. Each check throws Error if the snapshot does not know the figure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/footprint.h"

namespace pagescope {

enum class Budgeted : uint8_t { rss, live, waste, native, unreferenced };

// What has the most of a figure, or for growth what gained the most.
struct Culprit {
  enum class Kind : uint8_t { part, type, holder, owner };

  Kind kind = Kind::type;
  std::string name;
  Bytes bytes = 0;
  bool estimated = false;
};

struct Outcome {
  std::string subject;
  Bytes used = 0;
  Bytes limit = 0;
  std::optional<Bytes> baseline;  // if so, `used` and `limit` are growth from it
  std::vector<Culprit> culprits;
  std::string note;
  // For what the parts of RSS are called.
  std::vector<format::HeapTraits> heaps{};
  format::Process process{};
};

inline bool is_broken(const Outcome& outcome) { return outcome.used > outcome.limit; }

// Bytes plus a share of the baseline.
struct Allowance {
  Bytes bytes = 0;
  double percent = 0;
};

Outcome check_total(const Footprint& footprint, Budgeted measure, Bytes limit);
// A type's share of the waste is what it pins.
Outcome check_type(const Footprint& footprint, Budgeted measure, const std::string& name,
                   Bytes limit);
Outcome check_growth(const Footprint& baseline, const Footprint& footprint, Budgeted measure,
                     const Allowance& limit);

}  // namespace pagescope
