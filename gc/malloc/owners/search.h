// Finds the owner of every block in use and every mapping of the program's own. Objects come first,
// then the variables of libraries, then threads. What none of them reaches is unreferenced.
#pragma once

#include <vector>

#include "malloc/owners/claims.h"
#include "recorder/host/loaded_files.h"
#include "recorder/ledger/ledger.h"
#include "recorder/tracing/owned_bytes.h"

namespace pagescope::gc {

struct OwnerSearch {
  Ledger& ledger;
  const std::vector<LoadedFile>& files;
  Offers& offers;
  BlockIndex& index;
  uint64_t used_bytes;  // of the blocks in the index
  MappedPieces& pieces;
  // What it fills in.
  Accounts& accounts;
  OwnedBytes& owned;
};

// malloc must be locked. Returns a sentence about what it could not look into, or null.
const char* find_owners(const OwnerSearch& search);

}  // namespace pagescope::gc
