// Looking figures up in a snapshot's ledger.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "format/records.h"
#include "model/snapshot.h"

namespace pagescope {

std::optional<format::Amount> find_amount(const std::vector<format::Amount>& amounts,
                                          std::string_view key);
// Without the parts that could not be measured, and largest first.
std::vector<format::Amount> known_parts(const format::Ledger& ledger);
// Nothing if the process was not given it.
std::optional<std::string> option_of(const format::Commit& commit, std::string_view name);
std::optional<uint64_t> number_of_option(const format::Commit& commit, std::string_view name);
// Before any collection that we forced, where the capture has that figure.
std::optional<Bytes> rss_of(const format::Commit& commit);

}  // namespace pagescope
