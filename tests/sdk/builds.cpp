// Two builds of one plugin. Their operations differ in C++ layout, and the late one has more.
#include "gpuharness/plugin.hpp"

namespace {

#ifdef LATE_BUILD
constexpr std::size_t release = 2;
#else
constexpr std::size_t release = 1;
#endif

struct Count {
  explicit Count(gh::Problem& p)
      : n{p.size("n", 4) * (p.boolean("drifts", false) ? release : 1)},
        first{p.size("first", p.boolean("other_default", false) ? release : 0)},
        y{p.output<std::size_t>("y", n)} {
    if (release == 2) p.boolean("novelty", false);
  }
  std::array<std::size_t, 4 * release> padding{};
  std::size_t n;
  std::size_t first;
  gh::Output<std::size_t> y;
};

void reference(const Count& op, gh::Reference& ref) {
  for (std::size_t i = 0; i < op.n; ++i) ref.expect_bits(op.y, i, op.first + i);
  ref.metric("release", release);
}

// The early build is wrong from its hundredth element on.
void count(const Count& op, gh::Launch& on) {
  for (std::size_t i = 0; i < op.n; ++i) on[op.y][i] = op.first + (release == 1 ? i % 100 : i);
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "mine") {
  plugin.operation<Count>("count", reference).host("loop", count).host("other", count);
}
