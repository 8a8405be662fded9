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
        written(count) {}

  // "passed", or the reason.
  std::string verdict(const std::vector<T>& got, std::byte poison = finite_poison) {
    Comparison judge{
        {buffer, *expected, depth, poison, {written.data(), is_last_chance}, are_inputs_random}};
    judge.add(0, std::as_bytes(std::span{got}));
    accuracy = judge.accuracy();
    zero_check = judge.zero_check();
    const auto failure = judge.failure();
    if (failure) details = failure->details();
    return failure ? failure->what() : "passed";
  }

  BufferSpec buffer;
  gh::Output<T> y;
  std::vector<std::byte> written;
  Expectation expectation{buffer};
  gh_expected* expected = &expectation.abi();
  gh_reference abi{sizeof abi, nullptr,         nullptr, &expected, nullptr,
                   nullptr,    GH_SET_DECLARED, nullptr, {},        nullptr};
  gh::Reference ref{abi};
  std::optional<std::uint64_t> depth;
  bool is_last_chance = false;
  bool are_inputs_random = false;
  ZeroCheck zero_check{};
  Accuracy accuracy;
  std::vector<std::string> details;
};

}  // namespace gpuharness
