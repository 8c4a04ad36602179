// Turns the parts of a ledger into causes, and gives each its owner or its type.
#pragma once

#include <vector>

#include "analysis/verdict/verdict.h"

namespace pagescope {

// Every cause, however small.
std::vector<Finding> causes_in(const format::Ledger& ledger, const Snapshot& snapshot);
// For a snapshot with no ledger.
std::vector<Finding> causes_on_pages(const Snapshot& snapshot);

Finding finding(Cause cause, Bytes bytes, bool estimated = false);
Finding sum(Cause cause, const std::vector<format::Amount>& parts,
            const std::vector<const char*>& keys);
Finding live_data(const std::vector<format::Amount>& parts);

// Sets the finding's type, if one type has enough of its bytes.
void name_type(Finding& found, const std::vector<TypeUsage>& types);
void sort_largest_first(std::vector<Finding>& causes);

}  // namespace pagescope
