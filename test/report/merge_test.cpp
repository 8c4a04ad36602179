#include "query/merge.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "report/json/json.h"
#include "report/model/report_sum.h"
#include "report/text/text.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using testing::HasSubstr;

constexpr uint64_t kMebibyte = 1 << 20;

class Merge : public testing::Test {
 protected:
  // One survivor on each page.
  void add(const std::string& type, size_t pages, uint64_t waste = 0,
           std::vector<std::string> unknown = {}) {
    format::Ledger ledger;
    ledger.rss = 100 * kMebibyte + waste;
    ledger.parts = {{format::part::kLive, 40 * kMebibyte},
                    {format::part::kFiles, 60 * kMebibyte},
                    {format::part::kWaste, waste}};
    ledger.unknown = std::move(unknown);
    add_file(CaptureBuilder()
                 .pages(1, std::vector(pages, pool(32, {live(1, 1), empty(510)})))
                 .names(1, {{1, type}})
                 .chunk(format::ChunkKind::commit, 1,
                        format::encode(format::Commit{2, "exit", true, 0, ledger.rss, ledger, {}}))
                 .end()
                 .bytes());
  }
  // One part is all of its RSS.
  void add_part(const char* runtime, const char* part, uint64_t bytes) {
    format::Ledger ledger;
    ledger.rss = bytes;
    ledger.parts = {{part, bytes}};
    add_file(CaptureBuilder(runtime)
                 .chunk(format::ChunkKind::commit, 1,
                        format::encode(format::Commit{0, "exit", true, 0, bytes, ledger, {}}))
                 .end()
                 .bytes());
  }
  void add_file(const std::string& bytes) {
    paths_.push_back(scratch_.write(std::to_string(paths_.size()) + ".pgs", bytes));
  }
  Report merged(const Focus& focus = {}) const {
    return merge_reports(
        paths_, [](const Capture& capture) { return capture.choose(); }, 0, focus);
  }

  Scratch scratch_;
  std::vector<std::string> paths_;
};

TEST_F(Merge, SumsByNameAndHealthyProcessesStayHealthy) {
  for (int i = 0; i < 30; ++i) add(i % 3 ? "Main.A" : "Main.B", 4);
  const Report report = merged();
  EXPECT_EQ(report.verdict.cause, Cause::healthy);
  EXPECT_EQ(report.commit.ledger->rss, 3000 * kMebibyte);
  EXPECT_EQ(report.pages.count, 120U);
  ASSERT_EQ(report.types.size(), 2U);
  EXPECT_EQ(report.types[0].name, "Main.A");
  EXPECT_EQ(report.types[0].live, 80U);
  EXPECT_EQ(report.types[0].reclaimable_bytes, kPageBytes * 3 * 20);
  ASSERT_EQ(report.size_classes.size(), 1U);
  EXPECT_EQ(report.size_classes[0].occupancy[0], 120U);
  EXPECT_THAT(render_json(report), HasSubstr("\"processes\": 30"));
}

TEST_F(Merge, NamesOneSickWorkerAmongMany) {
  for (int i = 0; i < 30; ++i) add("Main.A", 4);
  add("Main.Sparse", 6400, 100 * kMebibyte);
  const Report report = merged();
  EXPECT_EQ(report.verdict.cause, Cause::fragmentation);
  EXPECT_EQ(report.verdict.type.value().name, "Main.Sparse");
  EXPECT_EQ(report.by_process.front().file, paths_.back());
  EXPECT_THAT(render_text(report, {}), HasSubstr("30.pgs"));
}

TEST_F(Merge, CountsAFileOnceAndWarnsOfUnreadableOnes) {
  add_file("not a capture");
  add_file(CaptureBuilder().end().bytes());
  EXPECT_THROW(merged(), Error);
  add("Main.A", 1);
  add("Main.A", 2);
  paths_.push_back(scratch_.path("./3.pgs"));
  const Report report = merged();
  EXPECT_EQ(report.pages.count, 3U);
  EXPECT_EQ(report.warnings.size(), 2U);
}

TEST_F(Merge, LooksUpAShortNameAmongAllProcesses) {
  add("Main.A", 1);
  add("Main.B", 2);
  add("Main.B", 3);
  const Report report = merged({"B", ""});
  ASSERT_EQ(report.types.size(), 1U);
  EXPECT_EQ(report.types[0].live, 5U);
  add("Other.B", 1);
  EXPECT_THROW(merged({"B", ""}), Error);
}

TEST_F(Merge, APartThatOneCouldNotMeasureIsUnknownAndTheRestAddsUp) {
  add("Main.A", 1);
  add("Main.A", 1, 0, {format::part::kFiles});
  const format::Ledger ledger = merged().commit.ledger.value();
  EXPECT_THAT(ledger.unknown, testing::ElementsAre(format::part::kFiles));
  EXPECT_EQ(ledger.parts.front().key, format::part::kOther);
  EXPECT_EQ(ledger.parts.front().value, 120 * kMebibyte);
}

TEST_F(Merge, HeapsThatWereNotLookedIntoAreStillHeaps) {
  for (int i = 0; i < 2; ++i) add_part("ruby", format::part::kHeap, 200 * kMebibyte);
  EXPECT_THAT(render_text(merged(), {}), HasSubstr("Heap: it takes 400 MiB"));
}

TEST_F(Merge, TheAdviceIsForARuntimeThatHasTheCause) {
  add_part("julia", format::part::kLive, 300 * kMebibyte);
  for (int i = 0; i < 3; ++i) add_part("ruby", format::part::kWaste, 200 * kMebibyte);
  const Report report = merged();
  EXPECT_EQ(report.verdict.cause, Cause::fragmentation);
  EXPECT_EQ(report.process.runtime, "ruby");
}

}  // namespace
}  // namespace pagescope::test
