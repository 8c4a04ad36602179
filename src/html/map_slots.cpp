#include "html/map_slots.h"

#include <algorithm>
#include <array>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <vector>

namespace pagescope {
namespace {

constexpr size_t kStretches = 256;  // as in slots.js
constexpr size_t kMostExactRuns = 2 * kStretches;

uint64_t code_of(uint32_t code, const TypeTable& types) {
  return index_of(types.resolve(format::name_of(code))) * 4 + format::state_of(code);
}

// Equal stretches of a page, each reduced to its live, garbage and empty bytes.
class Stretches {
 public:
  Stretches(Bytes page_bytes, const TypeTable& types)
      : length_((page_bytes + kStretches - 1) / kStretches), types_(types) {}

  void add(const format::Run& run) {
    for (Bytes rest = run.count * run.size; rest;) {
      const Bytes bytes = std::min(rest, length_ - filled_);
      Sum& sum = by_state_.at(format::state_of(run.code));
      sum.bytes += bytes;
      if (bytes > sum.longest_run) sum = {sum.bytes, bytes, run.code};
      rest -= bytes;
      filled_ += bytes;
      if (filled_ == length_) close();
    }
  }

  std::string finish() && {
    close();
    return std::move(block_);
  }

 private:
  struct Sum {
    Bytes bytes = 0;
    Bytes longest_run = 0;
    uint32_t code = 0;  // of that run
  };

  void close() {
    for (const auto state : {format::slot::kLive, format::slot::kGarbage, format::slot::kEmpty})
      if (const Sum& sum = by_state_.at(state); sum.bytes)
        put_varints(block_, {code_of(sum.code, types_), 0, sum.bytes});
    by_state_ = {};
    filled_ = 0;
  }

  Bytes length_;
  const TypeTable& types_;
  Bytes filled_ = 0;
  std::array<Sum, format::slot::kGarbage + 1> by_state_{};
  std::string block_;
};

}  // namespace

void put_varints(std::string& bytes, std::initializer_list<uint64_t> numbers) {
  for (const uint64_t number : numbers) protozero::add_varint_to_buffer(&bytes, number);
}

std::string encode_runs(const Page& page, const TypeTable& types) {
  std::vector<format::Run> runs;
  format::decode_slots({page.header, page.slots}, runs);
  if (!page.header.slot_size && runs.size() > kMostExactRuns) {
    Stretches stretches(page.header.length - page.header.first_slot, types);
    for (const format::Run& run : runs) stretches.add(run);
    return std::move(stretches).finish();
  }
  if (runs.empty()) runs.push_back({format::slot::kEmpty, 1, page.header.length});
  std::string block;
  for (const format::Run& run : runs) {
    if (run.count == 0) continue;
    put_varints(block, {code_of(run.code, types), run.count});
    if (!page.header.slot_size) put_varints(block, {run.size});
  }
  return block;
}

}  // namespace pagescope
