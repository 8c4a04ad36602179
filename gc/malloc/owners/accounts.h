// What has been charged to each owner, and to each of its sites.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "format/native.h"
#include "malloc/sites/block_samples.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc {

// Owners are numbered from 1.
class Accounts {
 public:
  // Past the limit, all further owners are of unknown kind: one for blocks, and one for mappings.
  uint32_t open(format::Owner owner);
  format::Owner& operator[](uint32_t owner) { return owners_[owner - 1]; }
  // The owner that stands for the same objects or variable, as the owner of mappings of one name.
  uint32_t of_mappings(uint32_t owner, const std::string* name);

  // Before any charge.
  void expect_sample(uint64_t block, BlockSamples::Block sample) { samples_[block] = sample; }
  void charge(uint32_t owner, uint64_t start, const format::Blocks& block) {
    (*this)[owner].blocks += block;
    if (samples_.size()) charge_site(owner, start, block);
  }
  // Adds all of the latest owner to another, unless something else has been given its number.
  void fold(uint32_t latest, uint32_t into);

  void write_to(format::Native& native);

 private:
  void charge_site(uint32_t owner, uint64_t start, const format::Blocks& block);

  std::vector<format::Owner> owners_;
  std::map<std::pair<uint32_t, const std::string*>, uint32_t> of_mappings_;
  AddressMap<BlockSamples::Block> samples_;
  std::map<std::pair<uint32_t, uint32_t>, double> sites_;  // by owner and stack
};

}  // namespace pagescope::gc
