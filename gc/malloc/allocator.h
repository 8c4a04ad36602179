// The questions that are asked of the process's malloc. glibc/ and jemalloc/ each answer them for
// one allocator.
#pragma once

#include <optional>
#include <string>

#include "malloc/survey.h"

namespace pagescope::gc {

struct BlockFacts {
  uint64_t size;    // with its header
  uint64_t pinned;  // the free bytes beside it that it keeps from being given back
};

class BlockSink {
 public:
  // `start` is what malloc returned. In no order.
  virtual void add_used(uint64_t start, BlockFacts facts) = 0;
  // `trimmable` is the part that a trim would give back, or is empty.
  virtual void add_free(Range range, Range trimmable) = 0;

 protected:
  ~BlockSink() = default;
};

// One for the life of the process. By itself it stands for an allocator that we cannot read.
class Allocator {
 public:
  explicit Allocator(std::string its_name, uint64_t its_header_bytes = 0)
      : name(std::move(its_name)), header_bytes(its_header_bytes) {}
  Allocator(const Allocator&) = delete;
  virtual ~Allocator() = default;

  virtual std::optional<MallocSurvey> survey(Residency& /*residency*/) { return std::nullopt; }
  virtual std::optional<uint64_t> bytes_in_use() { return std::nullopt; }

  // The next two return null, or why they could not, as in "its layout is not one that we know".
  // Until unlock(), which must follow even a failure, small blocks stay readable, and this thread
  // must not call malloc.
  virtual const char* lock() { return nullptr; }
  virtual const char* walk(const MallocSurvey& /*survey*/, BlockSink& /*sink*/) { return nullptr; }
  // For a block that the walk added.
  virtual BlockFacts facts_of(uint64_t /*start*/) const { return {}; }
  virtual void unlock() noexcept {}

  const std::string name;
  const uint64_t header_bytes;  // before each block
};

Allocator& allocator();

constexpr const char* kUnknownLayout = "its layout is not one that we know";

}  // namespace pagescope::gc
