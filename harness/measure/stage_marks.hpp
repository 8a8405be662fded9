// Where each stage of one launch begins and ends.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace gpuharness {

// Is told of a launch's stages, which may nest.
class StageListener {
 public:
  virtual ~StageListener() = default;
  virtual void begin_stage(const char* name) = 0;
  virtual void end_stage() = 0;
};

// Two marks of a timeline or of a tracer.
struct MarkPair {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

struct MarkedStage {
  std::string name;
  std::size_t depth;  // how many stages it lies within
  MarkPair marks;
};

class StageMarks final : public StageListener {
 public:
  explicit StageMarks(std::function<std::uint64_t()> mark) : mark_{std::move(mark)} {}

  void begin_stage(const char* name) override {
    const std::uint64_t start = mark_();
    stages_.push_back({name, open_.size(), {start, start}});
    open_.push_back(stages_.size() - 1);
  }

  void end_stage() override {
    if (open_.empty()) return;
    stages_[open_.back()].marks.end = mark_();
    open_.pop_back();
  }

  // In the order in which they began.
  [[nodiscard]] const std::vector<MarkedStage>& stages() const { return stages_; }

 private:
  std::function<std::uint64_t()> mark_;
  std::vector<MarkedStage> stages_;
  std::vector<std::size_t> open_;
};

}  // namespace gpuharness
