#include "format/message.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <tuple>
#include <utility>

#include "format/records.h"

namespace pagescope::format {
namespace {

// A Name as a later version might write it: a wider id, and one more field.
struct LaterName {
  uint64_t id = 0;
  std::string text;
  double weight = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(99, self.weight);
    visit(1, self.id);
    visit(2, self.text);
  }
};

using NameList = std::vector<std::pair<uint32_t, std::string>>;

RC_GTEST_PROP(Message, NamesOfAnyBytesRoundTrip, (const NameList& list)) {
  Names names;
  for (const auto& [id, text] : list) names.names.push_back({id, text});
  NameList decoded;
  for (const Name& name : decode<Names>(encode(names)).names)
    decoded.emplace_back(name.id, name.text);
  RC_ASSERT(decoded == list);
}

RC_GTEST_PROP(Message, ACommitRoundTrips, ()) {
  Commit commit;
  const auto values = [](Commit& of) {
    return std::tie(of.chunks, of.trigger, of.exact, of.time_us);
  };
  values(commit) = *rc::gen::arbitrary<std::tuple<uint32_t, std::string, bool, uint64_t>>();
  auto decoded = decode<Commit>(encode(commit));
  RC_ASSERT(values(decoded) == values(commit));
}

TEST(Message, AnUnknownValueIsNotZero) {
  Commit commit;
  EXPECT_EQ(decode<Commit>(encode(commit)).rss, std::nullopt);
  commit.rss = 0;
  EXPECT_EQ(decode<Commit>(encode(commit)).rss, 0U);
}

TEST(Message, FieldsOfALaterVersionAreSkipped) {
  const auto name = decode<Name>(encode(LaterName{7, "Order", 0.5}));
  EXPECT_EQ(name.id, 7U);
  EXPECT_EQ(name.text, "Order");
}

TEST(Message, ValuesPastTheirLimitsAreMalformed) {
  EXPECT_NO_THROW(decode<Name>(encode(Name{UINT32_MAX, std::string(kMaxNameBytes, 'x')})));
  EXPECT_THROW(decode<Name>(encode(Name{1, std::string(kMaxNameBytes + 1, 'x')})), Malformed);
  EXPECT_THROW(decode<Name>(encode(LaterName{uint64_t{1} << 32, "", 0})), Malformed);
}

TEST(Message, AWrongWireTypeOrACutIsMalformed) {
  std::string bytes = encode(Name{1, "Order"});
  EXPECT_THROW(decode<Names>(bytes), Malformed);
  bytes.pop_back();
  EXPECT_THROW(decode<Name>(bytes), Malformed);
}

}  // namespace
}  // namespace pagescope::format
