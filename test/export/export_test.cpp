#include <gmock/gmock.h>
#include <rapidjson/document.h>

#include "base/error.h"
#include "runtimes/julia/julia_json.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

std::string julia_json(const Capture& capture) {
  const Scratch scratch;
  Output output(scratch.path("out"));
  export_julia_json(capture.load(0, Detail::slots), output);
  output.commit();
  return scratch.read("out");
}

TEST(JuliaJson, HasTheShapeOfTheBuiltInProfile) {
  EXPECT_EQ(julia_json(capture_of({}, {})), R"({"pages":[]})");
  EXPECT_EQ(julia_json(capture_of(
                {"var\"#f\"\xff"},
                {pool(3000, {empty(1), live(1, 1), garbage(1, 1)}), pool(16, {garbage(1, 4)}),
                 region(PAGESCOPE_PAGE_LARGE, 5000, {live(1, 1, 5000)})})),
            R"({"pages":[{"address": "0x7f0000000000","object_size":3000,"objects":)"
            R"(["garbage","var\"#f\"\\xff","garbage","garbage","garbage"]},)"
            R"({"address": "0x7f0000004000","object_size":16,"objects":["empty"]}]})");
}

TEST(JuliaJson, StaysValidWithLongNamesAndManyPages) {
  const std::string name(4095, 'n');
  const std::vector<TestPage> pages(200, pool(16, {garbage(1, 1020), live(1, 3)}));
  rapidjson::Document json;
  ASSERT_FALSE(json.Parse(julia_json(capture_of({name}, pages)).c_str()).HasParseError());
  ASSERT_EQ(json["pages"].Size(), 200U);
  for (const auto& page : json["pages"].GetArray()) {
    ASSERT_EQ(page["objects"].Size(), 1023U);
    EXPECT_EQ(page["objects"][1022].GetString(), name);
  }
}

TEST(Output, AppearsWholeOrNotAtAll) {
  const Scratch scratch;
  Output(scratch.write("out", "old")).write("abandoned");
  EXPECT_EQ(scratch.read("out"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);

  std::filesystem::create_symlink("out", scratch.path("link"));
  Output output(scratch.path("link"));
  output.write("new");
  EXPECT_EQ(scratch.read("out"), "old");
  output.commit();
  EXPECT_EQ(scratch.read("out"), "new");
}

TEST(Output, FailuresAreErrors) {
  const Scratch scratch;
  EXPECT_THROW(Output{scratch.path("missing/out")}, Error);
  Output full("/dev/full");
  full.write("text");
  EXPECT_THROW(full.commit(), Error);
  EXPECT_THROW(refuse_to_overwrite(scratch.write("in", ""), scratch.path("./in")), Error);
}

}  // namespace
}  // namespace pagescope::test
