// Synthetic captures, for testing what reads them.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "capture/capture.h"
#include "page_profiler.h"

namespace pagescope::test {

constexpr uint64_t kPageBytes = 16384;

// Of a capture's nth page, if those before it have kPageBytes each.
constexpr uint64_t address_of(uint64_t page) { return 0x7f0000000000 + page * kPageBytes; }

inline format::Run live(uint32_t name, uint32_t count, uint64_t size = 0) {
  return {format::slot_code(name, PAGESCOPE_SLOT_LIVE), count, size};
}
inline format::Run garbage(uint32_t name, uint32_t count, uint64_t size = 0) {
  return {format::slot_code(name, PAGESCOPE_SLOT_GARBAGE), count, size};
}
inline format::Run empty(uint32_t count) { return {PAGESCOPE_SLOT_EMPTY, count, 0}; }

struct TestPage {
  format::PageHeader header;  // at address 0, it goes after the page before
  std::vector<format::Run> runs;
};

inline TestPage pool(uint32_t slot_size, std::vector<format::Run> runs) {
  return {{0, kPageBytes, PAGESCOPE_PAGE_POOL, slot_size, 8}, std::move(runs)};
}
inline TestPage region(pagescope_page_kind kind, uint64_t length, std::vector<format::Run> runs) {
  return {{0, length, kind, 0, 0}, std::move(runs)};
}

// A folder that is removed with this object.
class Scratch {
 public:
  Scratch() {
    if (!mkdtemp(folder_.data())) throw std::runtime_error("cannot create " + folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  std::string write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }
  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

 private:
  std::string folder_ = testing::TempDir() + "pagescope test XXXXXX";
};

inline Capture open_capture(const std::string& bytes) {
  return Capture(Scratch().write("heap.pgs", bytes));
}

class CaptureBuilder {
 public:
  explicit CaptureBuilder(const char* runtime = "julia", const char* version = "1.12.5") {
    chunk(format::ChunkKind::process, 0,
          format::encode(format::Process{runtime, version, 4711, "host", 0}));
  }

  CaptureBuilder& chunk(format::ChunkKind kind, uint32_t snapshot, std::string_view payload) {
    bytes_ += format::encode_chunk(kind, snapshot, payload);
    return *this;
  }
  CaptureBuilder& pages(uint32_t snapshot, std::vector<TestPage> pages) {
    format::PageEncoder encoder;
    for (TestPage& page : pages) {
      if (!page.header.address) page.header.address = next_address_;
      next_address_ = page.header.address + page.header.length;
      encoder.add(page.header, page.runs.data(), page.runs.size());
    }
    return chunk(format::ChunkKind::pages, snapshot, encoder.take());
  }
  CaptureBuilder& names(uint32_t snapshot, std::vector<format::Name> names) {
    return chunk(format::ChunkKind::names, snapshot,
                 format::encode(format::Names{std::move(names)}));
  }
  CaptureBuilder& commit(uint32_t snapshot, uint32_t chunks, bool exact = true) {
    return chunk(
        format::ChunkKind::commit, snapshot,
        format::encode(format::Commit{chunks, "exit", exact, 0, std::nullopt, std::nullopt, {}}));
  }
  // A whole snapshot. Its types are numbered from 1.
  CaptureBuilder& snapshot(const std::vector<std::string>& types, std::vector<TestPage> contents,
                           bool exact = true) {
    return snapshot(types, std::move(contents), {}, {}, exact);
  }
  // A whole snapshot with holders, sites, or both. See also address_of.
  CaptureBuilder& snapshot(const std::vector<std::string>& types, std::vector<TestPage> contents,
                           const std::vector<format::Holders>& holders,
                           const std::vector<format::Sites>& sites, bool exact = true) {
    std::vector<format::Name> numbered(types.size());
    for (uint32_t i = 0; i < types.size(); ++i) numbered[i] = {i + 1, types[i]};
    const uint32_t number = ++last_snapshot_;
    pages(number, std::move(contents)).names(number, numbered);
    for (const auto& record : holders)
      chunk(format::ChunkKind::holders, number, format::encode(record));
    for (const auto& record : sites)
      chunk(format::ChunkKind::sites, number, format::encode(record));
    return commit(number, 2 + holders.size() + sites.size(), exact);
  }
  CaptureBuilder& end() { return chunk(format::ChunkKind::end, 0, ""); }

  const std::string& bytes() const { return bytes_; }
  Capture open() const { return open_capture(bytes_); }

 private:
  std::string bytes_ = format::encode_file_header();
  uint64_t next_address_ = address_of(0);
  uint32_t last_snapshot_ = 0;
};

inline Capture capture_of(const std::vector<std::string>& types, std::vector<TestPage> pages) {
  return CaptureBuilder().snapshot(types, std::move(pages)).end().open();
}

}  // namespace pagescope::test
