// Stating an output and judging it, without a plugin.
#pragma once

#include "gpuharness/reference.hpp"
#include "harness/validate/comparison.hpp"
#include "harness/validate/expectation.hpp"
#include "harness/validate/workspace.hpp"

namespace gpuharness {

// One output, stated through the SDK as a reference does.
template <class T>
struct Trial {
  explicit Trial(std::uint64_t count)
      : buffer{"y", {gh::type_of<T>(), {count}}, count, 0, true, false, std::nullopt},
        y{0, gh::type_of<T>(), count},
        poison_seen(count) {}

  // "passed", or the reason.
  std::string verdict(const std::vector<T>& got, std::byte poison = finite_poison) {
    const bool is_sampled = (expected->flags & GH_EXPECTED_SAMPLED) != 0;
    Comparison judge{{buffer, *expected, depth, poison, is_sampled ? poison_seen.data() : nullptr}};
    judge.add(0, std::as_bytes(std::span{got}));
    accuracy = judge.accuracy();
    const auto failure = judge.failure();
    if (failure) details = failure->details();
    return failure ? failure->what() : "passed";
  }

  BufferSpec buffer;
  gh::Output<T> y;
  std::vector<std::byte> poison_seen;
  Expectation expectation{buffer};
  gh_expected* expected = &expectation.abi();
  gh_reference abi{sizeof abi, nullptr, nullptr, &expected, nullptr, nullptr};
  gh::Reference ref{abi};
  std::optional<std::uint64_t> depth;
  Accuracy accuracy;
  std::vector<std::string> details;
};

}  // namespace gpuharness
