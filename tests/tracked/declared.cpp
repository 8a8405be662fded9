// Small operations that show what a declaration, an undecided element and a template knob do.
#include <cstdlib>

#include "gpuharness/plugin.hpp"

namespace {

using Real = gh::Tracked<float>;
enum class Check : std::uint8_t { tracked, close };

// y = tanh(x). The reference can be made to lose its bound on the first elements.
struct Tanh {
  explicit Tanh(gh::Problem& p)
      : check{p.choice<Check>("check", {"tracked", "close"})},
        absolute{p.real("absolute", 0)},
        unbounded{p.size("unbounded", 0)},
        x{p.input<float>("x", 100)},
        y{p.output<float>("y", 100)} {}

  Check check;
  double absolute;
  std::size_t unbounded;
  gh::Input<float> x;
  gh::Output<float> y;
};

void reference(const Tanh& op, gh::Reference& ref) {
  static int runs = 0;
  ref.metric("runs", ++runs);
  const Real nearly_zero = Real{0.1} * 3 - 0.3F;
  for (std::size_t i = 0; i < op.x.count; ++i) {
    const float x = ref[op.x][i];
    if (op.check == Check::close) {
      ref.expect_close(op.y, i, std::tanh(double{x}), {.relative = 1e-3, .absolute = op.absolute});
    } else {
      const Real unbounded_one = nearly_zero.value() / nearly_zero;
      ref.expect(op.y, i, tanh(Real{x}) * (i < op.unbounded ? unbounded_one : 1));
    }
  }
}

// Each result is too large by a share of `error`.
auto with_error(float error, std::size_t first = 0) {
  return [=](const Tanh& op, gh::Launch& on) {
    for (std::size_t i = first; i < op.x.count; ++i)
      on[op.y][i] = std::tanh(on[op.x][i]) * (1 + error);
  };
}

constexpr gh::TemplateKnob<2, 4, 8> rows{"rows", 4};
constexpr gh::TemplateKnob<1, 25> columns{"columns", 25};

// It covers the output only if its tile has 100 elements.
template <int height, int width>
void one_tile(const Tanh& op, gh::Launch& on) {
  for (int i = 0; i < std::min(height * width, 100); ++i) on[op.y][i] = std::tanh(on[op.x][i]);
}

gh::Launcher set_up_tile(const Tanh& op, gh::Setup& setup) {
  const auto instance = [](auto height, auto width) { return &one_tile<height, width>; };
  return
      [op, run = gh::with_knobs(setup, instance, rows, columns)](gh::Launch& on) { run(op, on); };
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "declared") {
  gh::VariantOptions fast{.arithmetic = {.fast_math = true}};
  if (std::getenv("DECLARE_F32_TENSOR_CORES") != nullptr)
    fast.arithmetic.tensor_cores = gh::Format::f32;
  plugin.operation<Tanh>("tanh", reference)
      .host("accurate", with_error(0))
      .host("fast", with_error(2e-4F), fast)
      .host("undeclared", with_error(2e-4F))
      .host("wrong", with_error(1e-2F))
      .host("skips_the_first", with_error(0, 1))
      .host("tile", set_up_tile, {.knobs = {rows, columns}});
}
