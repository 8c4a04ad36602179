// The live objects that a question is about, and how a user names them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "model/snapshot.h"

namespace pagescope {

// By default, everything.
struct Selection {
  std::optional<TypeId> type;
  std::optional<std::string> holder;  // a root or the start of a path, spelled in full
};

inline bool selects(const Selection& selection, TypeId type) {
  return !selection.type || *selection.type == type;
}
// By HolderId.
std::vector<bool> selected_holders(const Snapshot& snapshot, const Selection& selection);
// By index in Snapshot::branches.
std::vector<bool> selected_branches(const Snapshot& snapshot, const Selection& selection);

struct NoSuchName : Error {
  using Error::Error;
};

// Both accept a name without its modules, and a type without its parameters, if only one fits.
// Otherwise they throw an Error that suggests names: a NoSuchName if none fits.
TypeId find_type(const Snapshot& snapshot, const std::string& name);
std::string find_holder(const Snapshot& snapshot, const std::string& path);

}  // namespace pagescope
