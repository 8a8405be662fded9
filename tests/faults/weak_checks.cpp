// Operations whose checks cannot tell a wrong kernel from a right one, and awkward right ones.
#include <algorithm>
#include <array>

#include "gpuharness/plugin.hpp"
#include "tests/faults/faults.hpp"

namespace faults {
namespace {

// y = x + w, and `small` is a millionth of x.
struct Sum {
  explicit Sum(gh::Problem& p)
      : w_is_meant_zero{p.boolean("w_is_meant_zero", false)},
        x{p.input<float>("x", 64, {.values = gh::uniform(1, 2)})},
        w{p.input<float>("w", 64,
                         {.values = w_is_meant_zero ? gh::uniform(0, 0) : gh::Distribution{}})},
        y{p.output<float>("y", 64)},
        small{p.output<float>("small", 64)},
        allowed{p.real("allowed", 1e-9, "for `small`")} {}
  bool w_is_meant_zero;
  gh::Input<float> x;
  gh::Input<float> w;
  gh::Output<float> y;
  gh::Output<float> small;
  double allowed;
};

gh::Operation<Sum> add_sum(gh::Plugin& plugin, const char* name) {
  const auto state = [](const Sum& op, gh::Reference& ref) {
    for (std::size_t i = 0; i < op.y.count; ++i) {
      ref.expect_elementwise(op.y, i, {ref[op.x][i], ref[op.w][i]}, 1);
      ref.expect(op.small, i, 1e-6 * ref[op.x][i], op.allowed);
    }
  };
  return plugin.operation<Sum>(name, state).host("host", [](const Sum& op, gh::Launch& on) {
    for (std::size_t i = 0; i < op.y.count; ++i) {
      on[op.y][i] = on[op.x][i] + on[op.w][i];
      on[op.small][i] = 1e-6F * on[op.x][i];
    }
  });
}

struct Bytes {
  explicit Bytes(gh::Problem& p)
      : x{p.input<std::uint8_t>("x", 1 << 20)}, y{p.output<std::uint8_t>("y", x.count)} {}
  gh::Input<std::uint8_t> x;
  gh::Output<std::uint8_t> y;
};

// Any permutation is right, and each launch gives another, as atomics would.
void add_permutation(gh::Plugin& plugin) {
  const auto review = [](const Bytes& op, gh::Review& result) {
    std::array<std::int64_t, 256> excess{};
    for (const std::uint8_t byte : result[op.x]) ++excess.at(byte);
    for (const std::uint8_t byte : result[op.y]) --excess.at(byte);
    if (excess != decltype(excess){}) throw std::runtime_error{"not a permutation"};
  };
  plugin
      .operation<Bytes>("permutation",
                        [](const Bytes& op, gh::Reference& ref) { ref.statistical(op.y); })
      .review(review)
      .host("host", [](const Bytes& op, gh::Setup&) {
        return [op, turn = std::size_t{0}](gh::Launch& on) mutable {
          std::rotate_copy(on[op.x], on[op.x] + ++turn, on[op.x] + op.x.count, on[op.y]);
        };
      });
}

}  // namespace

void add_weak_operations(gh::Plugin& plugin) {
  add_sum(plugin, "sum");
  add_sum(plugin, "sum_of_unfilled").inputs([](const Sum&, gh::Inputs&) {});
  add_permutation(plugin);
}

}  // namespace faults
