// Code or symbols that are made again and again cost memory in several places, each of which may be
// too small to notice. Here those parts become one cause.
#pragma once

#include <vector>

#include "analysis/holders/holder_tree.h"
#include "analysis/verdict/verdict.h"

namespace pagescope {

// The live methods, or classes.
uint64_t count_all_code(const format::Process& process, const Snapshot& snapshot);

// The largest group of like methods or classes, if it is so much of all the code that it must be
// generated.
const HolderTree::Node* generated_code_in(const format::Process& process, const HolderTree& tree);

// If there is such a group, moves the parts of the other causes that it answers for to `code`.
void gather_generated_code(std::vector<Finding>& causes, const format::Process& process,
                           const HolderTree& tree, const std::vector<TypeUsage>& types);

// The symbols that are never freed, if they are very many.
const HolderTree::Node* kept_symbols_in(const HolderTree& tree);

// If their names are most of the runtime's own objects, moves the waste that those pin and the
// runtime's own malloc to `live`.
void gather_symbols(std::vector<Finding>& causes, const HolderTree& tree,
                    const std::vector<TypeUsage>& types);

}  // namespace pagescope
