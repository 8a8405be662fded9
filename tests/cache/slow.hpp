// An operation with a slow reference, which states each kind of expectation.
#pragma once

#include <cstdint>
#include <string>

#include "gpuharness/launch.hpp"
#include "gpuharness/problem.hpp"

struct Slow {
  explicit Slow(gh::Problem& p)
      : reference_ms{p.size("reference_ms", 30)},
        launch_ms{p.size("launch_ms", 0)},
        review_ms{p.size("review_ms", 0)},
        stalls{p.boolean("stalls", false)},
        table{p.path("table")},
        x{p.input<float>("x", p.size("n", 100))},
        y{p.output<float>("y", x.count)},
        listed{p.output<std::int32_t>("listed", 1)},
        unordered{p.output<std::int32_t>("unordered", 2)},
        answer{p.output<std::int32_t>("answer", 1)} {}

  // y = factor * x. The reference wants the factor 2, and would choose otherwise for the rest.
  void write(const gh::Launch& on, float factor) const {
    for (std::size_t i = 0; i < x.count; ++i) on[y][i] = factor * on[x][i];
    on[listed][0] = 7;
    on[unordered][0] = 2;
    on[unordered][1] = 1;
    on[answer][0] = 9;
  }

  std::size_t reference_ms;
  std::size_t launch_ms;
  std::size_t review_ms;
  bool stalls;  // the launch's progress stops at half
  std::string table;
  gh::Input<float> x;
  gh::Output<float> y;
  gh::Output<std::int32_t> listed;
  gh::Output<std::int32_t> unordered;
  gh::Output<std::int32_t> answer;
};

void kernel(const Slow& op, gh::Launch& on);
