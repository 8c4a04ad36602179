#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/error.h"
#include "html/map_pages.h"
#include "query/merge.h"
#include "query/reports.h"
#include "report/json/json.h"
#include "report/model/explanation.h"
#include "report/model/report_sum.h"
#include "report/text/text.h"
#include "runtimes/julia/julia_json.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Bytes kMiB = 1 << 20;
constexpr Bytes kOverHalf = kMiB / 2 + 24;

// A JVM's capture. Type 1 is byte[], and type 2 is Order.
struct Jvm {
  Jvm& arrays(size_t count, Bytes size, bool alive = true) {
    const Bytes length = (size + region_size - 1) / region_size * region_size;
    pages.insert(pages.end(), count,
                 region(PAGESCOPE_PAGE_HUMONGOUS, length, {(alive ? live : garbage)(1, 1, size)}));
    return part(alive ? "live" : "garbage", count * size);
  }
  Jvm& full(pagescope_page_kind kind, size_t count, bool alive = true) {
    pages.insert(pages.end(), count,
                 region(kind, region_size, {(alive ? live : garbage)(2, region_size / 32, 32)}));
    return part(alive ? "live" : "garbage", count * region_size);
  }
  Jvm& part(const std::string& key, Bytes bytes) {
    parts[key] += bytes;
    return *this;
  }

  std::string bytes() const {
    format::Ledger ledger;
    for (const auto& [key, size] : parts) {
      ledger.parts.push_back({key, size});
      ledger.rss += size;
    }
    ledger.facts = {{format::fact::kRegionSize, region_size}, {format::fact::kHeapLimit, limit}};
    return CaptureBuilder("hotspot", version)
        .pages(1, pages)
        .names(1, {{1, "byte[]"}, {2, "Order"}})
        .chunk(format::ChunkKind::commit, 1,
               format::encode(format::Commit{2, "exit", true, 0, ledger.rss, ledger, {}}))
        .end()
        .bytes();
  }
  Report report() const { return make_report(open_capture(bytes()), 0); }
  std::string cause() const { return name_of(report().verdict.cause); }
  std::string advice() const {
    const Report made = report();
    return explain(made.verdict, made).advice;
  }

  Bytes region_size = kMiB;
  Bytes limit = 1024 * kMiB;
  const char* version = "17.0.15";
  std::vector<TestPage> pages{};
  std::map<std::string, Bytes> parts{{"files", 30 * kMiB}};
};

Report merged(const Jvm& first, const Jvm& second) {
  const Scratch scratch;
  return merge_reports(
      {scratch.write("a.pgs", first.bytes()), scratch.write("b.pgs", second.bytes())},
      [](const Capture& capture) { return capture.choose(); }, 0, {});
}

TEST(Regions, WasteThatIsNotResidentDecidesTheVerdict) {
  const Report report = Jvm().arrays(400, kOverHalf).full(PAGESCOPE_PAGE_OLD, 2).report();
  EXPECT_EQ(report.verdict.cause, Cause::humongous);
  EXPECT_EQ(report.verdict.bytes, 209'705'600U);
  EXPECT_EQ(report.verdict.type.value().name, "byte[]");
  const std::string text = render_text(report, {200});
  EXPECT_THAT(text, HasSubstr("400 byte[] waste 200 MiB, 50% of the heap in use"));
  EXPECT_THAT(text, HasSubstr("RSS 232 MiB"));
  EXPECT_THAT(text, HasSubstr("402 MiB used, 402 MiB committed, limit 1.0 GiB"));
  EXPECT_THAT(text, HasSubstr("at least 24 bytes smaller"));
  EXPECT_THAT(text, Not(testing::ContainsRegex("reclaimable|a tenth full")));
}

TEST(Regions, WasteLeadsFromAQuarterOfTheHeapAndMattersFromATenth) {
  const auto beside = [](size_t old) {
    return Jvm().arrays(200, kOverHalf).full(PAGESCOPE_PAGE_OLD, old);
  };
  EXPECT_EQ(beside(190).cause(), "humongous");
  EXPECT_EQ(beside(210).cause(), "live");
  EXPECT_EQ(beside(790).report().verdict.next.at(0).cause, Cause::humongous);
  EXPECT_TRUE(beside(810).report().verdict.next.empty());
  EXPECT_EQ(beside(0).part("malloc_used", 500 * kMiB).cause(), "native");
}

TEST(Regions, LittleWasteMattersOnlyUnderALowLimit) {
  EXPECT_EQ(Jvm().arrays(20, kOverHalf).cause(), "healthy");
  EXPECT_EQ((Jvm{kMiB, 64 * kMiB}.arrays(20, kOverHalf).cause()), "humongous");
}

TEST(Regions, ResidentWasteIsNotCountedTwice) {
  const Verdict verdict = Jvm().arrays(400, kOverHalf).part("waste", 199 * kMiB).report().verdict;
  EXPECT_EQ(verdict.bytes, 209'705'600U);
  ASSERT_EQ(verdict.next.size(), 1U);
  EXPECT_EQ(verdict.next[0].cause, Cause::live);
}

TEST(Regions, AdviceFollowsTheCauseAndTheAgeOfGarbage) {
  EXPECT_THAT(Jvm().full(PAGESCOPE_PAGE_OLD, 300, false).advice(), HasSubstr("System.gc()"));
  EXPECT_THAT(render_text(Jvm().full(PAGESCOPE_PAGE_EDEN, 300, false).report(), {1000}),
              HasSubstr("this is no leak"));
  EXPECT_EQ(Jvm().arrays(400, kOverHalf, false).cause(), "garbage");
  EXPECT_EQ(Jvm().part("metaspace", 40 * kMiB).part("code", 40 * kMiB).cause(), "code");
  for (const char* part : {"metaspace", "malloc_free"})
    EXPECT_THAT(Jvm().part(part, 300 * kMiB).advice(), HasSubstr("jcmd PID"));
  EXPECT_THAT(Jvm().part("malloc_used", 300 * kMiB).advice(), HasSubstr("--by native"));
}

TEST(Regions, GarbageLeadsEvenIfItWasLiveAtThePeak) {
  const Report peak = Jvm().full(PAGESCOPE_PAGE_OLD, 300).report();
  Report end = Jvm().full(PAGESCOPE_PAGE_OLD, 300, false).report();
  end.peak = Peak{0, peak.commit, peak.verdict, peak.regions};
  EXPECT_THAT(render_text(end, {}), HasSubstr("\n\nGarbage: 300 MiB has died"));
}

TEST(Regions, MuchResidentFreeHeapIsPointedOut) {
  const auto text = [](Bytes free) {
    return render_text(Jvm().full(PAGESCOPE_PAGE_OLD, 1).part("free_pages", free).report(), {});
  };
  EXPECT_THAT(text(64 * kMiB), HasSubstr("G1PeriodicGCInterval"));
  EXPECT_THAT(text(63 * kMiB), Not(HasSubstr("G1PeriodicGCInterval")));
}

TEST(Regions, AnObjectCountsForAllTheRegionsThatItSpans) {
  const Report report = Jvm().arrays(5, 2 * kMiB + 16).arrays(1, 2 * kMiB + 16, false).report();
  EXPECT_EQ(report.regions.value().kinds.at(PAGESCOPE_PAGE_HUMONGOUS).count, 18U);
  const HumongousObjects objects = report.humongous.value().objects.at(0);
  EXPECT_EQ(objects.live, 5U);
  EXPECT_EQ(objects.waste_bytes, 5 * (kMiB - 16));
  EXPECT_EQ(objects.shrink_by, 16U);
}

TEST(Regions, SmallerRegionsMakeOrdinaryObjectsHumongous) {
  Jvm jvm{4 * kMiB};
  jvm.pages = {region(PAGESCOPE_PAGE_OLD, 4 * kMiB, {live(1, 2, kOverHalf), live(1, 1, kMiB / 2)})};
  const std::vector<RegionChoice> choices = jvm.report().humongous.value().region_sizes;
  EXPECT_EQ(choices.at(0).waste_bytes, 2 * (kMiB - kOverHalf));
  EXPECT_EQ(choices.at(1).waste_bytes, 0U);
}

TEST(Regions, TheAdvisedSizeAllowsForRegionEndsAndTheLimit) {
  const Humongous humongous = Jvm().arrays(300, kOverHalf).report().humongous.value();
  EXPECT_EQ(humongous.region_sizes.at(1).waste_bytes, 0U);
  EXPECT_EQ(humongous.region_sizes.at(1).end_bytes, 100 * (2 * kMiB - 3 * kOverHalf));
  EXPECT_EQ(humongous.better.value().region_size, 8 * kMiB);
  EXPECT_FALSE((Jvm{kMiB, 64 * kMiB}.arrays(20, kOverHalf).report().humongous.value().better));
}

TEST(Regions, OnlyLaterJdksOfferRegionsOver32MiB) {
  const auto largest = [](const char* version) {
    const Report report = Jvm{kMiB, 1024 * kMiB, version}.arrays(1, 40 * kMiB).report();
    return report.humongous.value().region_sizes.back().region_size;
  };
  EXPECT_EQ(largest("17.0.15"), 32 * kMiB);
  EXPECT_EQ(largest("21.0.10"), 128 * kMiB);
}

RC_GTEST_PROP(Regions, EveryAccountOfTheWasteAgrees, ()) {
  const size_t doublings = *rc::gen::inRange(0, 6);
  Jvm jvm{kMiB << doublings};
  for (int sizes = *rc::gen::inRange(1, 5); sizes; --sizes)
    jvm.arrays(*rc::gen::inRange(1, 4),
               *rc::gen::inRange<Bytes>(jvm.region_size / 2 + 1, 5 * jvm.region_size));
  const Report report = jvm.report();
  const Humongous& humongous = report.humongous.value();
  Bytes waste = 0;
  for (const HumongousObjects& objects : humongous.objects) waste += objects.waste_bytes;
  RC_ASSERT(waste == report.pages.waste_bytes);
  RC_ASSERT(waste == humongous.waste_bytes);
  RC_ASSERT(waste == humongous.region_sizes.at(doublings).waste_bytes);
}

TEST(Regions, AMergeAddsHeapsUpButNotRegionSizes) {
  const Jvm jvm = Jvm().arrays(400, kOverHalf);
  const Report alike = merged(jvm, jvm);
  EXPECT_EQ(alike.verdict.cause, Cause::humongous);
  EXPECT_EQ(alike.humongous.value().objects.at(0).live, 800U);
  EXPECT_EQ(alike.regions.value().limit, 2048 * kMiB);
  EXPECT_THAT(render_json(alike), Not(testing::ContainsRegex("facts[^}]*size\": 2097152")));

  const Report unlike = merged(jvm, Jvm{2 * kMiB}.full(PAGESCOPE_PAGE_OLD, 3));
  EXPECT_EQ(unlike.regions.value().committed, 406 * kMiB);
  EXPECT_THAT(render_json(unlike), Not(HasSubstr("region_size")));
}

TEST(Regions, TheMapOfAMillionObjectsIsSmall) {
  std::vector<format::Run> runs;
  for (uint32_t i = 0; i < 1'000'000; ++i)
    runs.push_back((i % 3 ? garbage : live)(1 + i % 2, 1, 16 + i % 5 * 8));
  const Capture capture = capture_of({"A", "B"}, {region(PAGESCOPE_PAGE_OLD, 32 * kMiB, runs)});
  const MapPages map = encode_map_pages(capture.load(0, Detail::slots), 24 * kMiB);
  EXPECT_THAT(map.bytes.size(), testing::AllOf(testing::Gt(1024U), testing::Lt(4096U)));
  EXPECT_TRUE(map.notes.empty());
}

TEST(Regions, JuliasFormatRefusesThem) {
  const Scratch scratch;
  Output output(scratch.path("pages.json"));
  const Capture capture = open_capture(Jvm().full(PAGESCOPE_PAGE_OLD, 1).bytes());
  EXPECT_THROW(export_julia_json(capture.load(0, Detail::slots), output), Error);
}

}  // namespace
}  // namespace pagescope::test
