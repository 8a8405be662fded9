// Stored runs that no machine made, written as JSON so that no verdict rests on a clock.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "tests/support/program.hpp"

namespace test {

inline nlohmann::json stored_case(const std::string& variant, double seconds) {
  return {{"id", "mine/sum/" + variant + "/"},
          {"op", "mine/sum"},
          {"variant", variant},
          {"backend", "cuda"},
          {"params", {{"n", 1000}}},
          {"status", "passed"},
          {"accuracy", {{"bound_used", 0.125}, {"allowance", "derived"}}},
          {"timing",
           {{"median_s", seconds},
            {"ci95_s", {0.999 * seconds, 1.001 * seconds}},
            {"samples_s", std::vector(10, seconds)}}}};
}

// Run `number` starts at that minute, and is of the revision "r" and the number.
inline nlohmann::json stored_run(int number, const std::vector<nlohmann::json>& cases,
                                 const std::string& uuid = "GPU-a") {
  const nlohmann::json gpu{
      {"backend", "cuda"}, {"name", "H100"}, {"processors", 132}, {"uuid", uuid}};
  return {{"schema_version", 2},
          {"environment",
           {{"commit", "ours"},
            {"started", fmt::format("2026-01-01T{:02}:{:02}:00Z", number / 60, number % 60)},
            {"revision", {{"commit", fmt::format("r{}", number)}, {"subject", "Change it"}}},
            {"devices", nlohmann::json::array({gpu})}}},
          {"cases", cases}};
}

// Saves 40 runs below reports/, whose folders sort in another order than their times. `steady`
// scatters by 0.3% and has one stray run, `stepped` is 10% slower from r25 on, and `drifting` gains
// 1% in each run after r20.
inline void store_forty_runs(const Folder& folder) {
  for (int i = 0; i < 40; ++i) {
    const double noise = 1 + 0.003 * std::sin(1.7 * i * i);
    const auto run =
        stored_run(i, {stored_case("steady", (i == 9 ? 150e-6 : 100e-6) * noise),
                       stored_case("stepped", i < 25 ? 200e-6 : 220e-6),
                       stored_case("drifting", 1e-3 * std::pow(1.01, std::max(i - 20, 0)))});
    folder.write(fmt::format("reports/{}/results.json", i), run.dump());
  }
}

}  // namespace test
