#include "analysis/pages/ledger.h"

#include <algorithm>
#include <cstdlib>

namespace pagescope {

using format::Amount;

std::optional<Amount> find_amount(const std::vector<Amount>& amounts, std::string_view key) {
  for (const Amount& amount : amounts)
    if (amount.key == key) return amount;
  return std::nullopt;
}

std::vector<Amount> known_parts(const format::Ledger& ledger) {
  std::vector<Amount> parts;
  for (const Amount& part : ledger.parts)
    if (std::count(ledger.unknown.begin(), ledger.unknown.end(), part.key) == 0)
      parts.push_back(part);
  std::stable_sort(parts.begin(), parts.end(),
                   [](const Amount& a, const Amount& b) { return a.value > b.value; });
  return parts;
}

std::optional<std::string> option_of(const format::Commit& commit, std::string_view name) {
  for (const format::Option& option : commit.options)
    if (option.name == name) return option.value;
  return std::nullopt;
}

std::optional<uint64_t> number_of_option(const format::Commit& commit, std::string_view name) {
  const std::optional<std::string> text = option_of(commit, name);
  return text ? std::optional(std::strtoull(text->c_str(), nullptr, 10)) : std::nullopt;
}

std::optional<Bytes> rss_of(const format::Commit& commit) {
  return commit.ledger ? commit.ledger->rss : commit.rss;
}

}  // namespace pagescope
