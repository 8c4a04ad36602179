#include "analysis/native/sharing.h"

#include <algorithm>

namespace pagescope {
namespace {

constexpr size_t kMostReadings = 64;

}  // namespace

void Sharing::add(const format::Process& process, const format::Commit& commit) {
  const format::Ledger ledger = commit.ledger.value_or(format::Ledger());
  members_.emplace(Id{process.host, process.pid}, Member{ledger.pss, ledger.rss});
  if (ledger.family.empty()) return;
  Reading& reading = readings_.emplace_back();
  for (const format::ProcessShare& share : ledger.family)
    reading[{process.host, share.pid}] = share.pss;
  std::stable_sort(readings_.begin(), readings_.end(),
                   [](const Reading& a, const Reading& b) { return a.size() > b.size(); });
  readings_.resize(std::min(readings_.size(), kMostReadings));
}

size_t Sharing::covered_by(const Reading& reading) const {
  return std::count_if(reading.begin(), reading.end(),
                       [&](const auto& entry) { return members_.count(entry.first) == 1; });
}

bool Sharing::is_of_one_moment() const {
  return std::any_of(readings_.begin(), readings_.end(), [&](const Reading& reading) {
    return covered_by(reading) == members_.size();
  });
}

std::optional<Bytes> Sharing::total_pss() const {
  const auto best = std::max_element(
      readings_.begin(), readings_.end(),
      [&](const Reading& a, const Reading& b) { return covered_by(a) < covered_by(b); });
  Bytes total = 0;
  for (const auto& [id, member] : members_) {
    if (!member.pss) return std::nullopt;
    const bool was_read = best != readings_.end() && best->count(id) && members_.count(id) == 1;
    total += std::min(was_read ? best->at(id) : *member.pss, member.rss);
  }
  return total;
}

}  // namespace pagescope
