#pragma once

#include <string>
#include <vector>

#include "analysis/budgets.h"
#include "report/report.h"

namespace pagescope {

// A line for each budget, with what broke it, then a count.
std::string render_budgets(const std::vector<Outcome>& outcomes, const TextStyle& style);

}  // namespace pagescope
