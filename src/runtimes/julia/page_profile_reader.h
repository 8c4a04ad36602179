// Reads the text that Julia's Profile.take_page_profile writes, one page at a time.
// Julia does not escape the quotes in names, so no JSON library can do this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/error.h"

namespace pagescope::page_profile {

constexpr uint64_t kPageBytes = 16384;
constexpr uint32_t kFirstSlot = 8;

// Fills a buffer with the next bytes and returns their count, which is 0 only at the end.
using Source = std::function<size_t(char* buffer, size_t capacity)>;

// The message goes on from the file's name: "is cut off...".
struct Refused : Error {
  using Error::Error;
};

// It is a page profile, but part of it is missing or altered.
struct Broken : Refused {
  using Refused::Refused;
};

// Whether a file that starts so is JSON of some kind, in any encoding.
bool starts_like_json(std::string_view start);

// One mention of a page. Julia lists a page once for each pass of the collector.
struct Listing {
  uint64_t address = 0;
  uint32_t object_size = 0;
  std::vector<uint32_t> objects;  // indices into Reader::names()
};

// Everything here throws Refused on bad input.
class Reader {
 public:
  static constexpr uint32_t kEmpty = 0;  // the indices of Julia's two words that are not types
  static constexpr uint32_t kGarbage = 1;

  explicit Reader(Source source);

  // False after the last page.
  bool next(Listing& listing);
  // Ask after the last page: only the whole file tells whether a backslash is an escape.
  std::vector<std::string> names() const;

 private:
  void read_opening();
  void read_page(Listing& listing);
  void read_objects(std::vector<uint32_t>& objects);
  std::string_view read_word();
  std::string_view read_name();
  uint64_t take_number(std::string_view& text, int base) const;
  uint32_t index_of(std::string_view name);

  void fill();
  void skip_space();
  bool accept(char mark);
  void expect(char mark);
  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_cut_off() const;

  Source source_;
  std::string buffer_;
  std::string_view rest_;  // of the buffer
  uint64_t bytes_read_ = 0;
  bool drained_ = false;
  bool first_page_ = true;
  std::deque<std::string> names_;  // as written
  std::unordered_map<std::string_view, uint32_t> indices_;
  size_t name_bytes_ = 0;
};

}  // namespace pagescope::page_profile
