#pragma once

#include <string>
#include <vector>

#include "analysis/compare/budgets.h"
#include "report/model/report.h"
#include "report/text/style.h"

namespace pagescope {

// A line for each budget, with what broke it, then a count.
std::string render_budgets(const std::vector<Outcome>& outcomes, const TextStyle& style);

}  // namespace pagescope
