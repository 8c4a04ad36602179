// Every cut and every flipped bit of a capture that has each kind of chunk and of page encoding.
#include <gmock/gmock.h>

#include "base/error.h"
#include "query/reports.h"
#include "report/json/json.h"
#include "report/model/report.h"
#include "support/capture_builder.h"
#include "support/memory_file.h"

namespace pagescope::test {
namespace {

using format::ChunkKind;
using format::encode;

// All that a report says of one snapshot, and nothing that it says of the rest of the file.
std::string figures_of(const Capture& capture, size_t index) {
  Report report = make_report(capture, index, 0);
  report.warnings.clear();
  report.snapshot_count = 1;
  report.late_ledger.reset();
  report.peak.reset();
  return render_json(report);
}

// What a user is shown of the rest, by topic. A topic that was lost is empty.
std::vector<std::string> events_of(const Capture& capture) {
  const auto ledger = capture.last_early_ledger();
  const auto notices = capture.notices().records;
  return {encode(format::Collections{capture.collections().records}), ledger ? encode(*ledger) : "",
          notices.empty() ? "" : encode(notices.front())};
}

class Damage : public testing::Test {
 protected:
  Damage() {
    const format::Ledger ledger{9000, {{"live", 4000}, {"other", 5000}}, {}, {}, 0, 8000, {}};
    std::vector<format::Run> alternating;
    for (uint32_t slot = 0; slot < 12; ++slot) alternating.push_back(live(1 + slot % 2, 1));
    CaptureBuilder builder;
    builder.snapshot(
        {"A", "B"}, {pool(32, alternating), region(PAGESCOPE_PAGE_LARGE, 4096, {live(2, 1, 4000)})},
        {{{{"R", "R.x"}}, {{address_of(0), 1, 0, 2, 0}}}},
        {{10, {{"f", "a.jl", 3, true}}, {{{0}}}, {{address_of(0), 1, 0, 2, 64}}, {}}});
    ends_.push_back(builder.bytes().size());
    builder.pages(2, {pool(16, {live(1, 5), garbage(1, 2)})})
        .chunk(ChunkKind::collections, 0, encode(format::Collections{{{5, 2, true, 100, 200}}}))
        .names(2, {{1, "C"}})
        .chunk(ChunkKind{99}, 2, "new")
        .chunk(ChunkKind::commit, 2,
               encode(format::Commit{3, "exit", true, 7, 9000, ledger, {{3, 1, 16384, 0, {}}}}));
    ends_.push_back(builder.bytes().size());
    builder.chunk(ChunkKind::early_ledger, 0, encode(format::EarlyLedger{"rss", 9, ledger}))
        .chunk(ChunkKind::notice, 0, encode(format::Notice{9, "a notice"}));
    bytes_ = builder.end().bytes();
    const Capture whole = builder.open();
    figures_ = {figures_of(whole, 0), figures_of(whole, 1)};
    events_ = events_of(whole);
  }

  // Returns the number of snapshots that can still be reported.
  size_t check(const std::string& bytes) const {
    const MemoryFile file(bytes);
    size_t readable = 0;
    const auto attempt = [&](auto&& step) {
      try {
        step();
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr(file.path()));
      }
    };
    attempt([&] {
      const Capture capture(file.path());
      EXPECT_THAT(capture.verify(), testing::Not(testing::IsEmpty()));
      for (size_t index = 0; index < capture.snapshot_count(); ++index) {
        attempt([&] {
          EXPECT_EQ(figures_of(capture, index), figures_.at(index));
          ++readable;
        });
      }
      const std::vector<std::string> events = events_of(capture);
      for (size_t topic = 0; topic < events.size(); ++topic)
        EXPECT_THAT(events[topic], testing::AnyOf(events_[topic], ""));
      Report report = make_report(capture, capture.choose());
      add_timeline(report, capture);
      const bool warns = std::any_of(
          report.warnings.begin(), report.warnings.end(),
          [&](const std::string& text) { return text.find(file.path()) != std::string::npos; });
      EXPECT_TRUE(warns || (report.snapshot_index == 1 && events == events_));
    });
    return readable;
  }

  size_t snapshots_before(size_t offset) const {
    return std::upper_bound(ends_.begin(), ends_.end(), offset) - ends_.begin();
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::vector<size_t> ends_;  // of the snapshots
  std::vector<std::string> figures_;
  std::vector<std::string> events_;
};

TEST_F(Damage, ACutAnywhereKeepsTheSnapshotsBeforeIt) {
  for (size_t size = 0; size < bytes().size() && !HasFailure(); ++size) {
    SCOPED_TRACE(size);
    EXPECT_EQ(check(bytes().substr(0, size)), snapshots_before(size));
  }
}

TEST_F(Damage, AnyFlippedBitIsFoundAndChangesNoFigure) {
  for (size_t bit = 0; bit < 8 * bytes().size() && !HasFailure(); ++bit) {
    SCOPED_TRACE(bit);
    std::string flipped = bytes();
    flipped[bit / 8] ^= static_cast<char>(1 << bit % 8);
    EXPECT_GE(check(flipped), snapshots_before(bit / 8));
  }
}

}  // namespace
}  // namespace pagescope::test
