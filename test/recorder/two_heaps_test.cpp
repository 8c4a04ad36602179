#include "recorder/two_heaps.h"

#include <gmock/gmock.h>

#include <future>

#include "analysis/pages/ledger.h"
#include "export/collapsed.h"
#include "export/csv.h"
#include "export/firefox.h"
#include "export/pprof.h"
#include "html/map_svg.h"
#include "query/map.h"
#include "query/reports.h"
#include "query/single_snapshot.h"
#include "recorder/session/requests.h"
#include "recorder/session/session.h"
#include "report/json/json.h"
#include "report/text/text.h"
#include "runtimes/profile.h"
#include "support/capture_builder.h"

namespace pagescope::gc::two_heaps {

namespace {

using testing::HasSubstr;

constexpr uint64_t kPages = 16384;  // 256 MiB of them, and 16 MiB of Blobs

struct Profile final : RuntimeProfile {
  Profile() { name = command = "twoheaps"; }
  std::string advice(const Finding& finding, const format::Commit& /*commit*/,
                     const std::optional<RegionHeap>& /*heap*/) const override {
    return finding.cause == Cause::fragmentation ? "Call Cell.repack." : "";
  }
};

// Two snapshots: one on request, and one at exit.
const std::string& recorded() {
  static const std::string bytes = [] {
    const test::Scratch scratch;
    TwoHeaps runtime(kPages);
    Settings settings;
    settings.out = scratch.path("heap.pgs");
    settings.set("sites", "1");
    switch_sampling(Session::start(settings, runtime, {})->sites());
    runtime.sample_everything(*sampled_table);
    snapshot_to(settings.out, runtime, Trigger::api, /*holders=*/true);
    Session::finish();
    switch_sampling(nullptr);
    return scratch.read("heap.pgs");
  }();
  return bytes;
}

struct MadeUpRuntime : testing::Test {
  template <class Write>
  std::string written(Write write) const {
    Output output(scratch.path("out"));
    write(output);
    output.commit();
    return scratch.read("out");
  }

  const test::Scratch scratch;
  const Profile profile;
  const Capture capture = test::open_capture(recorded());
  const Snapshot snapshot = capture.load(1);
  const Report report = make_report(capture, 1, snapshot);
};

TEST_F(MadeUpRuntime, EachHeapKeepsItsTraitsAndItsPages) {
  EXPECT_THAT(capture.verify(), testing::IsEmpty());
  ASSERT_EQ(report.heaps.size(), 2U);
  EXPECT_EQ(report.heaps[0].pages.count, kPages);
  EXPECT_EQ(report.heaps[1].pages.live_bytes, kPages * kBlobBytes);
  EXPECT_EQ(report.regions.value().committed, kPages * kBlobBytes);
  EXPECT_THAT(render_json(report), HasSubstr(R"("page_noun": "block")"));
  EXPECT_THAT(render_text(report, {}),
              testing::ContainsRegex("cells +16,384 blocks +256 MiB.*blobs +16 regions +16 MiB"));
}

TEST_F(MadeUpRuntime, OneLedgerCoversBothHeaps) {
  const std::vector<format::Amount>& parts = report.commit.ledger.value().parts;
  EXPECT_EQ(find_amount(parts, "live").value().value, kPages * (kCellBytes + kBlobBytes));
  EXPECT_EQ(find_amount(parts, "waste").value().value, kPages * (kCellPageBytes - kCellBytes));
}

TEST_F(MadeUpRuntime, TheVerdictHasItsHolderItsLineAndItsOwnAdvice) {
  EXPECT_EQ(report.verdict.cause, Cause::fragmentation);
  EXPECT_THAT(render_text(report, {}),
              testing::ContainsRegex("Fragmentation: 16,384 Cell.*held by +survivors.*allocated at "
                                     "+app.two:3 in load.*Call Cell.repack.*reclaimable"));
}

TEST_F(MadeUpRuntime, HoldersAndSitesReachIntoTheSecondHeap) {
  const TypeUsage& blobs = report.types.at(1);
  EXPECT_EQ(blobs.holders.at(0).path, "survivors[].blob");
  EXPECT_EQ(blobs.holders.at(0).live, kPages);
  EXPECT_EQ(blobs.sites.at(0).line, 7U);
  EXPECT_EQ(blobs.sites.at(0).live, kPages);
}

TEST_F(MadeUpRuntime, ItHasAMapAndExports) {
  EXPECT_THAT(render_map_svg(report, snapshot),
              testing::AllOf(HasSubstr("16 old regions"), HasSubstr("by size class")));
  EXPECT_EQ(load_for_map(capture, 1).snapshots.size(), 2U);
  const ExportRequest request{capture.origin(1), snapshot, Measure::live, StackSource::sites};
  EXPECT_THAT(written([&](Output& out) { export_collapsed(request, out); }),
              HasSubstr("Blob " + std::to_string(kPages * kBlobBytes)));
  EXPECT_THAT(written([&](Output& out) { write_csv_rows(CsvTable::types, request, out); }),
              HasSubstr(R"("Cell",16384)"));
  EXPECT_THAT(written([&](Output& out) { export_firefox(request, {}, out); }),
              HasSubstr("app.two"));
  EXPECT_THAT(written([&](Output& out) { export_pprof(request, out); }),
              testing::StartsWith("\x1f\x8b"));
}

TEST_F(MadeUpRuntime, StacksAreStoredOnceAndGoWithACopyOfASnapshot) {
  EXPECT_EQ(capture.loose_chunks(format::ChunkKind::stacks).size(), 1U);
  const Capture copy =
      test::open_capture(written([&](Output& out) { write_single_snapshot(capture, 1, out); }));
  EXPECT_EQ(make_report(copy, 0).lines.at(0).line, 3U);
}

TEST_F(MadeUpRuntime, DamagedStacksCostOnlyTheSites) {
  std::string bytes = recorded();
  bytes[end_of(capture.loose_chunks(format::ChunkKind::stacks).at(0)) - 1] ^= 1;
  const Report damaged = make_report(test::open_capture(bytes), 1);
  EXPECT_THAT(damaged.warnings, testing::Contains(HasSubstr("so sites are left out")));
  EXPECT_THAT(damaged.lines, testing::IsEmpty());
  EXPECT_EQ(damaged.pages.live_bytes, report.pages.live_bytes);
}

TEST(StalledDisk, SnapshotsThatDoNotFitAreDroppedWholeAndTheCaptureSaysSo) {
  const test::Scratch scratch;
  TwoHeaps runtime(4096);
  runtime.world.has_random_garbage = true;
  const auto writer = std::make_shared<CaptureWriter>(scratch.path("heap.pgs"), runtime.name(),
                                                      Publish::as_written);
  std::promise<void> disk;
  writer->when_written([&] { disk.get_future().wait(); });

  // Each takes over 128 KiB, and the budget is 16 MiB and 3% of RSS.
  size_t kept = 0;
  while (kept < 200 && record(runtime, {writer, Trigger::gc})) ++kept;
  disk.set_value();
  EXPECT_THAT(kept, testing::AllOf(testing::Gt(1U), testing::Lt(200U)));
  writer->flush();
  EXPECT_TRUE(record(runtime, {writer, Trigger::exit}));
  writer->close();

  const Capture capture(scratch.path("heap.pgs"));
  EXPECT_THAT(capture.verify(), testing::IsEmpty());
  EXPECT_EQ(capture.snapshot_count(), kept + 1);
  EXPECT_THAT(capture.warnings(kept), testing::ElementsAre(HasSubstr("dropped 1 snapshot")));
}

}  // namespace

}  // namespace pagescope::gc::two_heaps
