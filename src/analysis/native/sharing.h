// Counts the memory that several processes share only once.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "format/records.h"
#include "model/snapshot.h"

namespace pagescope {

// A process's PSS rises whenever another that shares its pages ends. So the PSS of snapshots taken
// one after the other adds up to too much, and a reading of all processes at once is preferred.
class Sharing {
 public:
  void add(const format::Process& process, const format::Commit& commit);

  // Nothing if some process has no PSS.
  std::optional<Bytes> total_pss() const;
  // Whether one reading covered every process.
  bool is_of_one_moment() const;

 private:
  using Id = std::pair<std::string, uint64_t>;  // host and pid
  struct Member {
    std::optional<Bytes> pss;
    Bytes rss;
  };
  using Reading = std::map<Id, Bytes>;

  size_t covered_by(const Reading& reading) const;

  std::multimap<Id, Member> members_;
  std::vector<Reading> readings_;
};

}  // namespace pagescope
