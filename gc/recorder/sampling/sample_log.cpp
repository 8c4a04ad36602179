#include "recorder/sampling/sample_log.h"

#include <cmath>
#include <vector>

#include "recorder/memory/budget.h"
#include "recorder/sampling/random.h"

namespace pagescope::gc {
namespace {

constexpr size_t kMostSamples = 2'000'000;
constexpr uint64_t kAlwaysKeptBytes = 1U << 20;
constexpr double kUnitBytes = 64;  // as in Sampler

size_t affordable_samples() {
  return std::min(kMostSamples, budget::for_detail() / 3 / sizeof(Sample));
}

double bytes_of(const Sample& sample) { return std::ldexp(sample.weight, sample.size_log); }

struct StackSum {
  float samples = 0, bytes = 0;
};

// The number of samples to which each stack must be held, so that `wanted` are left in all.
double cap_for(const std::vector<StackSum>& stacks, size_t wanted) {
  double low = 0;
  auto high = static_cast<double>(wanted);
  for (int round = 0; round < 24; ++round) {
    const double middle = (low + high) / 2;
    double kept = 0;
    for (const StackSum& stack : stacks) kept += std::min<double>(stack.samples, middle);
    (kept > static_cast<double>(wanted) ? high : low) = middle;
  }
  return high;
}

}  // namespace

SampleLog::SampleLog() : memory_(kMostSamples * sizeof(Sample)), capacity_(affordable_samples()) {}

bool SampleLog::chance(double probability) noexcept {
  return uniform_from(random_ += kRandomStep) <= probability;
}

bool SampleLog::add(uint64_t address, StackId stack, uint64_t size, double weight,
                    bool is_counted) noexcept {
  if (is_filling_up() && size < kAlwaysKeptBytes) {
    // Each time that the room halves, a small sample's chance falls to a quarter.
    was_downsampled_ = true;
    const auto room = static_cast<double>(capacity_ - this->size());
    const double odds = std::pow(8 * room / static_cast<double>(capacity_), 2) / 16;
    const double probability =
        std::min(1.0, odds * std::max(1.0, static_cast<double>(size) / kUnitBytes / 64));
    if (!chance(probability)) return false;
    weight /= probability;
  }
  const size_t index = next_++;
  if (index >= capacity_) return false;
  Sample& sample = begin()[index];
  sample = {0,
            static_cast<float>(weight),
            static_cast<uint32_t>(stack),
            static_cast<uint32_t>(63 - __builtin_clzll(size | 1)),
            is_counted,
            0,
            0};
  __atomic_store_n(&sample.address, address, __ATOMIC_RELEASE);  // last: it makes the sample count
  return true;
}

void SampleLog::tidy(const std::function<void(uint64_t)>& on_dropped) {
  const size_t bytes = size() * sizeof(Sample);
  if (bytes > memory_.charged()) memory_.charge(bytes - memory_.charged());
  const auto close_gaps = [&] {
    Sample* kept =
        std::remove_if(begin(), end(), [](const Sample& sample) { return !sample.address; });
    std::fill(kept, end(), Sample{});
    next_ = kept - begin();
  };
  close_gaps();
  capacity_ = affordable_samples();
  if (size() <= capacity_ / 2) return;
  downsample(on_dropped);
  close_gaps();
}

// A stack with few samples keeps them all, and within a stack the larger ones are likelier to stay.
void SampleLog::downsample(const std::function<void(uint64_t)>& on_dropped) {
  was_downsampled_ = true;
  std::vector<StackSum> stacks;
  for (const Sample& sample : *this) {
    if (sample.stack_number >= stacks.size()) stacks.resize(sample.stack_number + 1);
    stacks[sample.stack_number].samples += 1;
    stacks[sample.stack_number].bytes += static_cast<float>(bytes_of(sample));
  }
  const double cap = cap_for(stacks, capacity_ / 4);
  for (Sample& sample : *this) {
    const StackSum& stack = stacks[sample.stack_number];
    if (stack.samples <= cap || uint64_t{1} << sample.size_log >= kAlwaysKeptBytes) continue;
    const double share = (1 / stack.samples + bytes_of(sample) / stack.bytes) / 2;
    const double probability = std::min(1.0, cap * share);
    if (chance(probability)) {
      sample.weight /= static_cast<float>(probability);
      continue;
    }
    if (on_dropped) on_dropped(sample.address);
    sample.address = 0;
  }
}

}  // namespace pagescope::gc
