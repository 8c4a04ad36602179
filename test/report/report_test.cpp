#include "report/model/report.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <rapidjson/document.h>

#include "query/reports.h"
#include "report/json/json.h"
#include "report/text/shorten.h"
#include "report/text/table.h"
#include "report/text/text.h"
#include "report/text/views.h"
#include "support/capture_builder.h"
#include "text/escape.h"
#include "text/units.h"

namespace pagescope::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

rapidjson::Document parse(const std::string& json) {
  rapidjson::Document document;
  document.Parse<rapidjson::kParseValidateEncodingFlag>(json.c_str());
  return document;
}

// Forty size classes, each with a type of its own that has a huge name.
Capture crowded_capture() {
  std::vector<std::string> names;
  std::vector<TestPage> pages;
  for (uint32_t i = 1; i <= 40; ++i) {
    names.push_back("Main.T" + std::to_string(i) + "{" + std::string(3000, 'x') + "}");
    pages.push_back(pool(8 * i, {live(i, 2), garbage(i, 1)}));
  }
  return capture_of(names, pages);
}

TEST(Report, TextAndJsonShowTheSameFigures) {
  const std::vector<TestPage> pages(1000, pool(48, {live(1, 2), garbage(1, 3)}));
  const Report report = make_report(capture_of({"Main.Order"}, pages), 0);
  const std::string text = render_text(report, {});
  EXPECT_THAT(text, testing::StartsWith("julia 1.12.5 · pid 4711 · at exit\n"));
  EXPECT_THAT(text, ContainsRegex("Main.Order +2,000 +94 KiB +3,000 +1,000 +16 MiB +16 MiB\n"));

  const rapidjson::Document json = parse(render_json(report));
  EXPECT_EQ(json["runtime"], parse(R"({"name": "julia", "version": "1.12.5"})"));
  EXPECT_EQ(json["pages"], parse(R"({"count": 1000, "bytes": 16384000, "live_bytes": 96000,
    "garbage_bytes": 144000, "empty_bytes": 16144000, "waste_bytes": 16288000})"));
  EXPECT_EQ(json["types"], parse(R"([{"name": "Main.Order", "live": 2000, "live_bytes": 96000,
    "garbage": 3000, "garbage_bytes": 144000, "pages": 1000, "pinned_bytes": 16288000,
    "reclaimable_bytes": 16285696}])"));
  EXPECT_FALSE(json["snapshot"].HasMember("rss"));
}

TEST(Report, TextFitsOneScreen) {
  const Report report = make_report(crowded_capture(), 0);
  for (const size_t columns : {72, 80, 100}) {
    std::istringstream text(render_text(report, {columns, false}));
    size_t lines = 0;
    for (std::string line; std::getline(text, line); ++lines)
      EXPECT_LE(display_width(line), columns) << line;
    EXPECT_LE(lines, 40U);
  }
}

TEST(Report, TopLimitsTheTypesAndZeroListsAll) {
  EXPECT_EQ(make_report(crowded_capture(), 0, 3).types.size(), 3U);
  EXPECT_EQ(make_report(crowded_capture(), 0, 0).types.size(), 40U);
}

TEST(Report, InexactSnapshotIsLabelled) {
  const Capture capture = CaptureBuilder().snapshot({}, {}, false).snapshot({}, {}).open();
  EXPECT_THAT(render_text(make_report(capture, 0), {}), HasSubstr("Not exact"));
  EXPECT_THAT(render_text(make_report(capture, 1), {}), Not(HasSubstr("Not exact")));
}

TEST(Report, NamesCannotSteerTheTerminal) {
  const Report report =
      make_report(capture_of({"a\x1b[2J\n\xff\u009b😀"}, {pool(16, {live(1, 1)})}), 0);
  EXPECT_THAT(render_text(report, {}), HasSubstr(R"(a\x1b[2J\x0a\xff\u009b😀)"));
  EXPECT_THAT(render_text(report, {}), Not(HasSubstr("\x1b")));
  EXPECT_THAT(render_text(report, {100, true}), HasSubstr("\x1b[1mTypes"));
  EXPECT_STREQ(parse(render_json(report))["types"][0]["name"].GetString(),
               "a\x1b[2J\n\\xff\u009b😀");
}

TEST(Report, LongNamesLoseTheirInnermostParametersFirst) {
  const std::string name = "Dict{Symbol, Vector{Pair{Int64, String}}}";
  EXPECT_EQ(shorten(name, 41), name);
  EXPECT_EQ(shorten(name, 40), "Dict{Symbol, Vector{Pair{…}}}");
  EXPECT_EQ(shorten(name, 25), "Dict{Symbol, Vector{…}}");
  EXPECT_EQ(shorten(name, 16), "Dict{Symbo…r{…}}");
  EXPECT_EQ(shorten("漢字漢字漢字", 7), "漢…漢字");
}

TEST(Report, JavaNamesLoseTheirPackageFirst) {
  const std::string name = "java.util.concurrent.ConcurrentHashMap$Node";
  EXPECT_EQ(shorten(name, 43), name);
  EXPECT_EQ(shorten(name, 24), "…ConcurrentHashMap$Node");
  EXPECT_EQ(shorten("List.java:448 in com.sun.tools.List.of", 30), "List.java:448 in …List.of");
  EXPECT_EQ(shorten("Shop::Sessions::STORE.@images", 19), "Shop::…TORE.@images");
  EXPECT_EQ(shorten("orders.jl:8 in load_everything", 22), "orders.jl:8 in…rything");
}

TEST(Report, WidestNameGivesWayFirst) {
  const Column name{"", Column::Layout::name};
  const std::string site(30, 's');
  EXPECT_THAT(render_table({name, name}, {{site, std::string(200, 't')}}, {}), HasSubstr(site));
}

TEST(Report, AllocationsThatAreCutShortSayWhatIsLeftOut) {
  const format::Sites sites{
      1, {{"load", "app.jl", 8, true}}, {{{0}}}, {}, {{0, 1, 0, 3, 3072}, {0, 2, 0, 1, 1024}}};
  const Capture capture =
      CaptureBuilder().snapshot({"A", "B"}, {pool(16, {live(1, 1)})}, {}, {sites}).open();
  EXPECT_THAT(render_view(make_report(capture, 0, 1), "allocated", {}),
              HasSubstr("top 1; the others have 1.0 KiB; --top 0 lists all"));
  EXPECT_THAT(render_view(make_report(capture, 0, 2), "allocated", {}), Not(HasSubstr("--top")));
}

TEST(Report, FiguresAreRoundedForPeople) {
  EXPECT_EQ(format_count(1234567), "1,234,567");
  EXPECT_EQ(format_bytes(1023), "1023 B");
  EXPECT_EQ(format_bytes(1440000), "1.4 MiB");
  EXPECT_EQ(format_bytes((1 << 20) - 1), "1.0 MiB");
  EXPECT_EQ(format_bytes(UINT64_MAX), "16 EiB");
  EXPECT_EQ(format_share(999, 1000), ">99%");
}

RC_GTEST_PROP(Report, AnyBytesMakeValidJsonAndFitTheirColumn, (const std::string& bytes)) {
  RC_ASSERT(parse(json_string(bytes)).IsString());
  const auto width = *rc::gen::inRange<size_t>(0, 60);
  const std::string shown = shorten(printable(bytes), width);
  RC_ASSERT(display_width(shown) <= width);
  RC_ASSERT(printable(shown) == shown);
}

}  // namespace
}  // namespace pagescope::test
