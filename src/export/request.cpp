#include "export/request.h"

#include <fmt/core.h>

namespace pagescope {

std::optional<std::string> sampling_note(const ExportRequest& request) {
  const std::optional<Samples>& samples = request.snapshot.samples;
  const bool by_site =
      request.measure != Measure::garbage && request.source != StackSource::holders;
  if (request.measure == Measure::native)
    return "owners are found by a conservative scan, so their figures are estimates";
  if (!by_site || !samples || samples->rate == 1) return std::nullopt;
  return fmt::format("{} estimated from about one allocation in {}",
                     request.measure == Measure::allocated
                         ? "all figures are"
                         : "each type's total is exact, but its split by site is",
                     samples->rate);
}

}  // namespace pagescope
