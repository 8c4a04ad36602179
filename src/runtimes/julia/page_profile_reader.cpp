#include "runtimes/julia/page_profile_reader.h"

#include <fmt/core.h>
#include <rapidjson/document.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

namespace pagescope::page_profile {
namespace {

constexpr size_t kMaxNameBytes = size_t{1} << 20;
constexpr size_t kMaxNames = 200'000;
constexpr size_t kMaxBytesOfAllNames = size_t{32} << 20;
constexpr size_t kMaxSlots = (kPageBytes - kFirstSlot) / 8;
constexpr size_t kLookahead = kMaxNameBytes + 4096;  // a name, and what shows that it has ended
constexpr size_t kFirstBufferBytes = 16U << 10;
constexpr size_t kBufferBytes = 4 * kLookahead;  // once a file has outgrown the first
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

bool take(std::string_view& text, std::string_view prefix) {
  if (text.substr(0, prefix.size()) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

void trim(std::string_view& text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
}

bool take_mark(std::string_view& text, char mark) {
  trim(text);
  if (text.empty() || text.front() != mark) return false;
  text.remove_prefix(1);
  return true;
}

bool is_utf16(std::string_view start) {
  using namespace std::string_view_literals;
  const std::string_view unit = start.substr(0, 2);
  return unit == "\xff\xfe" || unit == "\xfe\xff" || unit == "{\0"sv || unit == "\0{"sv;
}

// Whether the quote at `quote` ends the name that `text` starts with. Only what follows can tell:
// another name, or the end of the list and then of the page or another key.
bool ends_name(std::string_view text, size_t quote) {
  std::string_view after = text.substr(quote + 1);
  size_t backslashes = 0;
  while (backslashes < quote && text[quote - 1 - backslashes] == '\\') ++backslashes;
  if (backslashes % 2) {
    // An escape, unless Julia wrote a name that ends in a backslash: it corrupts some at random.
    if (take(after, ",\"")) return after.find_first_of(",] \t\r\n") != 0;
    if (!take(after, "]}]}")) return take(after, R"(]},{"address")");
    trim(after);
    return after.empty();
  }
  if (take_mark(after, ']') && take_mark(after, '}')) return true;
  return take_mark(after, ',') && take_mark(after, '"');
}

[[noreturn]] void refuse_other_json(const char* what = "JSON of another kind") {
  throw Refused(fmt::format(
      "is {}, not a pagescope capture; expected a capture (*.pgs), or the output of Julia's "
      R"(Profile.take_page_profile, which starts with {{"pages": [)",
      what));
}

}  // namespace

bool starts_like_json(std::string_view start) {
  if (is_utf16(start)) return true;
  take(start, kByteOrderMark);
  return take_mark(start, '{') || take_mark(start, '[');
}

Reader::Reader(Source source) : source_(std::move(source)), buffer_(kFirstBufferBytes, '\0') {
  index_of("empty");
  index_of("garbage");
  read_opening();
}

void Reader::read_opening() {
  fill();
  if (is_utf16(rest_))
    throw Refused(
        "is UTF-16 text (did PowerShell or an editor save it?), and a page profile is UTF-8; "
        "save it as UTF-8");
  take(rest_, kByteOrderMark);
  if (!accept('{')) refuse_other_json();
  skip_space();
  constexpr std::string_view kKey = R"("pages")";
  if (rest_.size() < kKey.size() && kKey.substr(0, rest_.size()) == rest_) fail_cut_off();
  if (take(rest_, R"("snapshot")"))
    refuse_other_json("a heap snapshot (open it in Chrome's developer tools)");
  if (!take(rest_, kKey)) refuse_other_json();
  expect(':');
  if (accept('[')) return;
  if (rest_.empty()) fail_cut_off();
  refuse_other_json();
}

bool Reader::next(Listing& listing) {
  if (accept(']')) {
    expect('}');
    skip_space();
    if (!rest_.empty()) fail("text follows its end; were two profiles written to one file?");
    return false;
  }
  if (!std::exchange(first_page_, false)) expect(',');
  read_page(listing);
  return true;
}

void Reader::read_page(Listing& listing) {
  bool has_address = false;
  uint64_t size = 0;
  listing.objects.clear();
  expect('{');
  do {
    const std::string key(read_word());
    expect(':');
    if (key == "address" && !std::exchange(has_address, true)) {
      std::string_view digits = read_word();
      take(digits, "0x");
      listing.address = take_number(digits, 16);
      if (!digits.empty() || listing.address % kPageBytes || listing.address >> 63)
        fail("an address is not that of a 16 KiB page");
    } else if (key == "object_size" && !size) {
      skip_space();
      if (rest_.empty()) fail_cut_off();
      size = take_number(rest_, 10);
    } else if (key == "objects" && listing.objects.empty()) {
      read_objects(listing.objects);
    } else {
      fail("a page has a key other than one each of address, object_size and objects");
    }
  } while (accept(','));
  expect('}');
  if (!has_address || !size || listing.objects.empty())
    fail("a page lacks its address, object_size or objects");
  if (listing.objects.size() > (kPageBytes - kFirstSlot) / size)
    fail(fmt::format("{} objects of {} bytes do not fit on one of Julia's 16 KiB pages",
                     listing.objects.size(), size));
  listing.object_size = static_cast<uint32_t>(size);
}

void Reader::read_objects(std::vector<uint32_t>& objects) {
  expect('[');
  if (accept(']')) {
    objects.push_back(kEmpty);
    return;
  }
  uint32_t index = kGarbage;
  std::string_view previous = names_[index];
  do {
    if (objects.size() == kMaxSlots)
      fail(fmt::format("a page is over the limit of {} slots", kMaxSlots));
    const std::string_view name = read_name();
    if (name != previous) {
      index = index_of(name);
      previous = names_[index];
    }
    objects.push_back(index);
  } while (accept(','));
  expect(']');
}

// A key or an address, which has no quote in it.
std::string_view Reader::read_word() {
  expect('"');
  const std::string_view word = rest_.substr(0, rest_.find('"'));
  if (word.size() == rest_.size()) {
    if (drained_) fail_cut_off();
    fail("a quote is not closed");
  }
  rest_.remove_prefix(word.size() + 1);
  return word;
}

std::string_view Reader::read_name() {
  expect('"');
  size_t quote = rest_.find('"');
  while (quote <= kMaxNameBytes && !ends_name(rest_, quote)) quote = rest_.find('"', quote + 1);
  if (quote > kMaxNameBytes) {
    if (rest_.size() <= kMaxNameBytes) fail_cut_off();
    fail("a name is over the limit of 1 MiB");
  }
  const std::string_view name = rest_.substr(0, quote);
  rest_.remove_prefix(quote + 1);
  return name;
}

uint64_t Reader::take_number(std::string_view& text, int base) const {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc()) fail("expected a whole number");
  text.remove_prefix(end - text.data());
  return number;
}

uint32_t Reader::index_of(std::string_view name) {
  if (const auto known = indices_.find(name); known != indices_.end()) return known->second;
  if (name.find(R"(object_size":)") != std::string_view::npos)
    fail("a list of objects runs into the next page");
  name_bytes_ += name.size();
  if (names_.size() == kMaxNames || name_bytes_ > kMaxBytesOfAllNames)
    fail("its types are over the limit of 200,000 names or 32 MiB");
  // Growing step by step would take longer than all the rest.
  if (names_.size() == kMaxNames / 16) indices_.reserve(kMaxNames);
  const auto index = static_cast<uint32_t>(names_.size());
  indices_.emplace(names_.emplace_back(name), index);
  return index;
}

std::vector<std::string> Reader::names() const {
  std::vector<std::string> unescaped;
  for (const std::string& name : names_) {
    const std::string quoted = '"' + name + '"';
    rapidjson::Document json;
    // One name that is not JSON shows that none was escaped.
    if (json.Parse(quoted.data(), quoted.size()).HasParseError())
      return {names_.begin(), names_.end()};
    unescaped.emplace_back(json.GetString(), json.GetStringLength());
  }
  return unescaped;
}

// Leaves at least kLookahead bytes in rest_, or all that the source has left.
void Reader::fill() {
  if (drained_ || rest_.size() >= kLookahead) return;
  size_t used = rest_.size();
  if (used) std::memmove(buffer_.data(), rest_.data(), used);
  while (!drained_ && used < kBufferBytes) {
    if (used == buffer_.size()) buffer_.resize(kBufferBytes);
    const size_t count = source_(buffer_.data() + used, buffer_.size() - used);
    drained_ = count == 0;
    used += count;
    bytes_read_ += count;
  }
  rest_ = {buffer_.data(), used};
}

void Reader::skip_space() {
  trim(rest_);
  while (!drained_ && rest_.size() < kLookahead) {
    fill();
    trim(rest_);
  }
}

bool Reader::accept(char mark) {
  skip_space();
  return take_mark(rest_, mark);
}

void Reader::expect(char mark) {
  if (accept(mark)) return;
  if (rest_.empty()) fail_cut_off();
  fail(fmt::format("expected '{}'", mark));
}

void Reader::fail(const std::string& cause) const {
  throw Broken(fmt::format(
      "starts like a Julia page profile, but cannot be read at byte {} ({}); take it again, or "
      "record a capture with `pagescope run`",
      bytes_read_ - rest_.size(), cause));
}

void Reader::fail_cut_off() const {
  throw Broken(fmt::format(
      "is a Julia page profile that is cut off after {} bytes, before its closing ]}} (did Julia "
      "crash, or was the file not closed?); take it again, or record a capture with "
      "`pagescope run`",
      bytes_read_));
}

}  // namespace pagescope::page_profile
