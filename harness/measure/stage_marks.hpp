// The time of each stage of one launch.
#pragma once

#include <string>
#include <vector>

#include "harness/measure/timer.hpp"

namespace gpuharness {

class StageMarks final : public StageListener {
 public:
  explicit StageMarks(Timeline& timeline) : timeline_{timeline} {}

  void begin_stage(const char* name) override {
    open_.push_back(spans_.size());
    const std::size_t start = mark();
    spans_.push_back({name, start, start});
  }

  void end_stage() override {
    if (open_.empty()) return;
    spans_[open_.back()].end = mark();
    open_.pop_back();
  }

  // A stage that occurs several times has the sum of its times.
  [[nodiscard]] Named<double> seconds() const {
    Named<double> totals;
    for (const Span& span : spans_) {
      entry(totals, span.name) += timeline_.seconds_between(span.start, span.end);
    }
    return totals;
  }

 private:
  static constexpr std::size_t most_held_marks = 256;  // the driver's queue is about 1,000 deep

  struct Span {
    std::string name;
    std::size_t start;
    std::size_t end;
  };

  std::size_t mark() {
    const std::size_t number = timeline_.mark();
    if (number == most_held_marks) timeline_.release();
    return number;
  }

  Timeline& timeline_;
  std::vector<Span> spans_;
  std::vector<std::size_t> open_;
};

}  // namespace gpuharness
