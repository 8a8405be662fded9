// The operations whose checks take the most memory beside their buffers: one with no inputs, and
// one that works wholly in place.
#include "gpuharness/plugin.hpp"

namespace {

struct Ramps {
  explicit Ramps(gh::Problem& p)
      : n{p.size("n", 1000)},
        real{p.output<float>("real", n)},
        whole{p.output<std::int32_t>("whole", n)} {
    p.working_memory(p.size("working", 0));
  }
  std::size_t n;
  gh::Output<float> real;
  gh::Output<std::int32_t> whole;
};

struct Negation {
  explicit Negation(gh::Problem& p) : x{p.inout<float>("x", p.size("n", 1000))} {}
  gh::InOut<float> x;
};

}  // namespace

GPUHARNESS_PLUGIN(plugin, "ramps") {
  const auto reference = [](const Ramps& op, gh::Reference& ref) {
    gh::parallel_for(op.n, [&](std::size_t i) {
      ref.expect(op.real, i, static_cast<double>(i), 0.25);
      ref.expect_bits(op.whole, i, -static_cast<std::int32_t>(i));
    });
  };
  const auto right = [](const Ramps& op, gh::Launch& on) {
    gh::parallel_for(op.n, [&](std::size_t i) {
      on[op.real][i] = static_cast<float>(i);
      on[op.whole][i] = -static_cast<std::int32_t>(i);
    });
  };
  const auto wrong_ends = [right](const Ramps& op, gh::Launch& on) {
    right(op, on);
    on[op.real][0] += 2;
    on[op.real][op.n - 1] += 1;
  };
  const auto greedy = [](const Ramps& /*op*/, gh::Setup& setup) -> gh::Launcher {
    static_cast<void>(setup.scratch<char>(std::size_t{1} << 44));
    return [](gh::Launch& /*on*/) {};
  };
  plugin.operation<Ramps>("count", reference)
      .host("right", right)
      .host("wrong_ends", wrong_ends)
      .host("greedy", greedy);

  const auto negated = [](const Negation& op, gh::Reference& ref) {
    gh::parallel_for(op.x.count,
                     [&](std::size_t i) { ref.expect(op.x, i, -ref[op.x][i], 0x1p-30); });
  };
  plugin.operation<Negation>("negate", negated)
      .host("right", [](const Negation& op, gh::Launch& on) {
        gh::parallel_for(op.x.count, [&](std::size_t i) { on[op.x][i] *= -1; });
      });
}
