// The reference, the review and the launch each print a line, so that a test can count their calls.
#include "gpuharness/plugin.hpp"

#include <cstdio>
#include <thread>

#include "tests/cache/slow.hpp"

extern "C" double cached_scale();

namespace {

void reference(const Slow& op, gh::Reference& ref) {
  std::puts("the reference runs");
  std::this_thread::sleep_for(std::chrono::milliseconds{op.reference_ms});
  for (std::size_t i = 0; i < op.x.count; ++i)
    ref.expect(op.y, i, gh::Tracked<float>{ref[op.x][i]} * static_cast<float>(cached_scale()));
  ref.expect_one_of(op.listed, 0, {3, 7});
  for (const int i : {0, 1}) ref.expect_bits(op.unordered, i, i + 1);
  ref.in_any_order(0, 2, op.unordered);
  ref.expect_answer(op.answer, 0, true);
  ref.name_answers(op.answer, "high", "low");
  ref.metric("first", ref[op.x][0]);
  ref.note("a note");
}

void review(const Slow& op, gh::Review& result) {
  if (op.review_ms == 0) return;
  std::puts("the review runs");
  std::this_thread::sleep_for(std::chrono::milliseconds{op.review_ms});
  result.metric("listed", result[op.listed][0]);
}

void other_choice(const Slow& op, gh::Launch& on) {
  kernel(op, on);
  on[op.listed][0] = 3;
}

void launch(const Slow& op, gh::Launch& on) {
  std::puts("the kernel runs");
  for (std::size_t done = 0; done < op.launch_ms; done += 10) {
    on.progress(op.stalls ? op.launch_ms / 2 : done, op.launch_ms);
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  kernel(op, on);
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "cached") {
  plugin.operation<Slow>("slow", reference)
      .review(review)
      .host("plain", launch)
      .host("twin", launch)
      .host("other_choice", other_choice)
      .host("fast_math", launch, {.arithmetic = {.fast_math = true}});
}
