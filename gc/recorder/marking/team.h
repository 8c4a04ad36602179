// Empties the mark stacks of a trace: on this thread alone while there is little to share, and
// otherwise in rounds with a crew. A lane is one thread's share of the work, and the leader is this
// thread's lane. A lane gives half of its stack to one that runs out.
//
// A Lane has:
//
//   MarkStack stack;
//   SortedBatch batch;
//   bool work(visits);               false if it ran out of work before that many
//   void flush();                    moves all its pending work to `stack` or `batch`
//   void take_over_from(donor);      called when it has been given some of the donor's work
//   bool needs_leader;               it has met an object that only the leader can visit
//
// Their Owner has the following. Only the first is called during a round.
//
//   bool needs_tidying();
//   bool tidy();                     false if the trace must stop
//   bool refill();                   pushes any deferred objects on the leader's stack
//   void set_contended(bool);        a round begins or has ended
//   new_lane(stack_limit);           gives a std::unique_ptr<Lane>
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "recorder/host/crew.h"
#include "recorder/marking/sorted_batch.h"

namespace pagescope::gc {

struct Staffing {
  Crew* crew = nullptr;  // without one, the graph need not be safe to read from several threads
  size_t stack_limit = MarkStack::usual_limit();
  // A root with fewer objects is not worth waking a thread for.
  uint32_t visits_alone = 16384;
  uint32_t visits_per_batch = 64;
};

template <class Owner, class Lane>
class Team {
 public:
  Team(Owner& owner, Lane& leader, const Staffing& staffing)
      : owner_(owner), staffing_(staffing), lanes_{&leader} {}

  // The leader's is the first.
  const std::vector<Lane*>& lanes() const { return lanes_; }

  // Returns false if the owner stopped it.
  bool drain() {
    Lane& leader = *lanes_[0];
    for (uint64_t visits = 0;; visits += staffing_.visits_per_batch) {
      if (owner_.needs_tidying() && !owner_.tidy()) return false;
      if (!leader.work(staffing_.visits_per_batch)) {
        if (!gather()) return true;
      } else if (visits >= patience_ && staffing_.crew && leader.stack.has_surplus()) {
        run_round();
        visits = 0;
      }
    }
  }

  // For a leader that has no work. Returns false if there is no work left anywhere.
  bool gather() {
    Lane& leader = *lanes_[0];
    for (const auto& helper : helpers_) {
      helper->stack.give_deferred_to(leader.stack);
      if (helper->stack.is_empty() && helper->batch.is_empty()) continue;
      helper->batch.give_all_to(leader.batch);
      helper->stack.give_all_to(leader.stack);
      leader.take_over_from(*helper);
      return true;
    }
    return owner_.refill();
  }

 private:
  using Clock = std::chrono::steady_clock;

  // A lane that waits keeps its core busy, so it leaves the round if there is too little for it.
  static constexpr std::chrono::microseconds kLongestWait{300};
  // It also leaves after this many gifts of work in a row that each ran out within one batch.
  static constexpr uint32_t kMostMeagreGifts = 32;
  static constexpr uint64_t kMostPatience = 1U << 21;

  void run_round() {
    const size_t size = staffing_.crew->start();
    if (size == 1) return void(staffing_.crew = nullptr);
    while (lanes_.size() < size) {
      helpers_.push_back(owner_.new_lane(std::max<size_t>(staffing_.stack_limit / size, 1)));
      lanes_.push_back(helpers_.back().get());
    }
    busy_ = present_ = size;
    hungry_ = 0;
    is_over_ = false;
    helpers_visits_ = 0;
    owner_.set_contended(true);
    staffing_.crew->run([&](size_t member) { work_in_round(member); });
    owner_.set_contended(false);

    // A long list never has much to share, so each round that comes to little doubles the wait.
    const bool was_worth_it = helpers_visits_ >= staffing_.visits_alone;
    patience_ = was_worth_it ? staffing_.visits_alone / 4 : std::min(2 * patience_, kMostPatience);
    for (const auto& helper : helpers_)
      if (helper->needs_leader) staffing_.crew = nullptr;
  }

  bool is_over() const {
    return is_over_.load(std::memory_order_relaxed) || staffing_.crew->has_failed();
  }

  void work_in_round(size_t member) {
    Lane& lane = *lanes_[member];
    uint64_t visits = 0, visits_at_gift = 0;
    uint32_t meagre_gifts = 0;
    while (!is_over()) {
      const bool has_more = lane.work(staffing_.visits_per_batch);
      if (lane.needs_leader || owner_.needs_tidying()) break;
      if (has_more) {
        visits += staffing_.visits_per_batch;
        if (hungry_.load(std::memory_order_relaxed) && lane.stack.has_surplus()) feed_one(lane);
        continue;
      }
      meagre_gifts = std::exchange(visits_at_gift, visits) == visits ? meagre_gifts + 1 : 0;
      if (wait_for_work(member, meagre_gifts < kMostMeagreGifts)) continue;
      if (member) helpers_visits_ += visits;
      if (--present_ == 1) is_over_ = true;
      return;
    }
    is_over_ = true;
    lane.flush();
    if (member) helpers_visits_ += visits;
  }

  // Returns false if none came. Once it has said that it is hungry, a donor may write to its lane.
  bool wait_for_work(size_t member, bool is_patient) {
    const uint32_t bit = 1U << member;
    std::atomic<bool>& is_fed = is_fed_[member];
    is_fed = false;
    if (is_patient) hungry_ |= bit;
    if (--busy_ == 0) is_over_ = true;
    if (!is_patient) return false;
    for (const auto deadline = Clock::now() + kLongestWait; !is_fed; __builtin_ia32_pause()) {
      if (is_over()) return false;
      if (Clock::now() > deadline && (hungry_.fetch_and(~bit) & bit)) return false;
    }
    return true;
  }

  void feed_one(Lane& donor) {
    const uint32_t hungry = hungry_, bit = hungry & -hungry;
    if (!(hungry_.fetch_and(~bit) & bit)) return;
    const int member = __builtin_ctz(bit);
    ++busy_;
    donor.stack.give_half_to(lanes_[member]->stack);
    lanes_[member]->take_over_from(donor);
    is_fed_[member] = true;
  }

  Owner& owner_;
  Staffing staffing_;
  std::vector<Lane*> lanes_;
  std::vector<std::unique_ptr<Lane>> helpers_;
  uint64_t patience_ = staffing_.visits_alone;  // the leader's visits before it starts a round

  // Of the round.
  std::atomic<uint32_t> hungry_ = 0;  // a bit for each lane that waits
  std::atomic<size_t> busy_ = 0, present_ = 0;
  std::atomic<bool> is_over_ = false;
  std::atomic<uint64_t> helpers_visits_ = 0;
  std::array<std::atomic<bool>, Crew::kLargest> is_fed_{};
};

}  // namespace pagescope::gc
