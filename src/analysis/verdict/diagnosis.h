// Gives a cause its holder, its line, its pattern and its saving.
#pragma once

#include "analysis/blame/sites.h"
#include "analysis/holders/holder_tree.h"
#include "analysis/verdict/verdict.h"

namespace pagescope {

// After its type or owner has been named.
void diagnose(Finding& finding, const format::Process& process, const format::Commit& commit,
              const HolderTree& tree);

// For a pattern that blames objects with finalizers, which may be in another process.
void find_line_of_handles(Verdict& verdict, std::vector<Allocated> finalizable);

}  // namespace pagescope
