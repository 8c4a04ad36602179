// Which pages of another process's mapping are resident.
#pragma once

#include <cstdint>
#include <vector>

#include "base/descriptor.h"
#include "base/proc.h"

namespace pagescope::outside {

class ResidentPages {
 public:
  // If `pagemap` cannot be read, a mapping that is only partly resident has no resident pages.
  ResidentPages(const Descriptor& pagemap, const ProcMapping& mapping);

  bool has(uint64_t address) const;
  // Of exactly that range, which may reach beyond the mapping.
  uint64_t bytes_in(uint64_t start, uint64_t end) const;

 private:
  const uint64_t start_;
  std::vector<bool> pages_;
};

}  // namespace pagescope::outside
