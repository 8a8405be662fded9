// Asserting what becomes of each variant of an operation of the faults plugin.
#pragma once

#include <algorithm>

#include "tests/support/faults.hpp"
#include "tests/support/needs.hpp"

namespace test {

struct Catch {
  std::string fault;
  std::string status;  // or empty, for any that fails the gate
  std::string reason;
};

// Runs the variants in turn, and then the right one, which must still pass. `entries` are the
// benchmark's other keys, in flow style.
inline Ran expect_verdicts(const std::string& device, const std::string& entries,
                           const std::vector<Catch>& catches, const Arguments& options = {}) {
  std::string variants;
  for (const Catch& it : catches) variants.append(device).append("_").append(it.fault).append(", ");
  Ran ran = run_config("plugins: ['" + test_plugin("faults") + "']\nbenchmarks: [{" + entries +
                           ", variants: [" + variants + device + "_right]}]",
                       options);
  const auto failures = std::ssize(catches) - std::ranges::count(catches, "passed", &Catch::status);
  BOOST_TEST(exits_with(ran, failures > 0 ? 1 : 0));
  for (const auto& [fault, status, reason] : catches) {
    BOOST_TEST_CONTEXT(entries << ": " << fault) {
      const auto& result = ran.only_case("_" + fault + "/");
      if (!status.empty())
        BOOST_TEST(result["status"] == status, result["status"] << result["reason"]);
      BOOST_TEST(contains(result["reason"], reason));
      if (status != "passed") BOOST_TEST(!result.contains("timing"));
    }
  }
  BOOST_TEST(ran.only_case("_right/")["status"] == "passed", ran.only_case("_right/")["reason"]);
  BOOST_TEST(ran.results["summary"]["failed"] == failures, ran.out);
  return ran;
}

// For faults/triple.
inline Ran expect_caught(const std::string& device, const std::vector<Catch>& catches,
                         const Arguments& options = {}) {
  return expect_verdicts(device, "op: faults/triple, timing: {budget_s: 0, min_samples: 60}",
                         catches, options);
}

inline bool lists(const nlohmann::json& list, const std::string& name) {
  return std::ranges::count(list.get<std::vector<std::string>>(), name) == 1;
}

}  // namespace test
