#include <gmock/gmock.h>

#include "hotspot/layout/type_names.h"
#include "hotspot/options.h"
#include "recorder/guard.h"

namespace pagescope::gc::hotspot {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(JavaNames, AreSpelledAsInSource) {
  EXPECT_EQ(java_name("java/util/Map$Entry"), "java.util.Map$Entry");
  EXPECT_EQ(java_name("Ljava/lang/String;"), "java.lang.String");
  EXPECT_EQ(java_name("[[Ljava/lang/String;"), "java.lang.String[][]");
  EXPECT_EQ(java_name("[J"), "long[]");
}

TEST(JavaNames, ClassNamedLikeAPrimitiveKeepsItsName) {
  EXPECT_EQ(java_name("B"), "B");
  EXPECT_EQ(java_name("[LB;"), "B[]");
  EXPECT_EQ(java_name("List"), "List");
}

TEST(JavaNames, HiddenClassHasOneNameInSnapshotsAndSites) {
  EXPECT_EQ(java_name("app/Main$$Lambda+0x01"), "app.Main$$Lambda/0x01");
  EXPECT_EQ(java_name("Lapp/Main$$Lambda.0x01;"), "app.Main$$Lambda/0x01");
}

TEST(AgentOptions, TriggersAddUp) {
  const Options options = parse_options("out=a=b.pgs,at=gc,at=every=2s,holders=0", std::nullopt);
  EXPECT_EQ(options.settings.out, "a=b.pgs");
  EXPECT_TRUE(options.settings.at.gc && !options.settings.at.exit);
  EXPECT_EQ(options.settings.at.every, std::chrono::seconds(2));
  EXPECT_EQ(options.settings.holders, false);
}

TEST(AgentOptions, OverrideTheEnvironment) {
  Settings environment;
  environment.out = "shared.pgs";
  environment.sites = 10;
  EXPECT_TRUE(parse_options("holders=0", environment).is_from_environment);
  const Options options = parse_options("out=own.pgs", environment);
  EXPECT_FALSE(options.is_from_environment);
  EXPECT_EQ(options.settings.sites, 10U);
}

TEST(AgentOptions, SnapshotPathRunsToTheEnd) {
  EXPECT_EQ(snapshot_path("holders=0,snapshot=/a,b/snapshot=c"), "/a,b/snapshot=c");
  EXPECT_EQ(snapshot_path("out=/snapshot=c"), std::nullopt);
  EXPECT_EQ(parse_options("holders=0,snapshot=/a,b", std::nullopt).settings.holders, false);
}

TEST(AgentOptions, WordWithoutAValueShowsTheSpelling) {
  EXPECT_THAT([] { parse_options("at=gc,exit", std::nullopt); },
              ThrowsMessage<Error>(HasSubstr("at=gc,at=exit")));
}

}  // namespace
}  // namespace pagescope::gc::hotspot
