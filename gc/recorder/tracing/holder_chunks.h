// Writes what a trace finds into a snapshot, as it comes.
#pragma once

#include "recorder/output/chunk_batch.h"
#include "recorder/tracing/holder_sink.h"

namespace pagescope::gc {

class HolderChunks final : public HolderSink {
 public:
  HolderChunks(SnapshotWriter& snapshot, OwnedBytes& owned, const HeldSamples* samples)
      : snapshot_(snapshot),
        owned_(owned),
        samples_(samples),
        batch_(snapshot, format::ChunkKind::holders) {}

  void add(const format::Holder& holder) override {
    batch_.add(&Holders::holders, {holder.root, holder.path, renumbered(holder.branch)},
               2 * holder.path.size());
    ++holders_;
  }
  void add(const format::Held& held) override { add_with_holder(&Holders::held, held); }
  void omit(const char* sentence) override { snapshot_.omit(sentence); }

  bool wants_tree() const override { return true; }
  void add_to_tree(format::Branch&& branch) override {
    branch.parent = renumbered(branch.parent);
    batch_.add(&Holders::branches, branch, branch.label.size());
    ++branches_;
  }
  void add_to_tree(format::Sharers&& sharers) override {
    add_with_holder(&Holders::sharers, std::move(sharers));
  }
  void add_to_tree(format::Sign&& sign) override {
    add_with_holder(&Holders::signs, std::move(sign));
  }
  void add_to_tree(format::HeldSample sample) override {
    add_with_holder(&Holders::samples, sample);
  }

  OwnedBytes* owned() override { return &owned_; }
  const HeldSamples* samples() override { return samples_; }

  // The next trace numbers its holders and branches from the start again.
  void end_trace() {
    batch_.flush();
    earlier_holders_ = holders_;
    earlier_branches_ = branches_;
  }

 private:
  using Holders = format::Holders;

  uint32_t renumbered(uint32_t branch) const { return branch ? branch + earlier_branches_ : 0; }

  template <class Item>
  void add_with_holder(std::vector<Item> Holders::*list, Item item) {
    item.holder += earlier_holders_;
    batch_.add(list, std::move(item));
  }

  SnapshotWriter& snapshot_;
  OwnedBytes& owned_;
  const HeldSamples* const samples_;
  ChunkBatch<Holders> batch_;
  uint32_t holders_ = 0, earlier_holders_ = 0;
  uint32_t branches_ = 0, earlier_branches_ = 0;
};

}  // namespace pagescope::gc
