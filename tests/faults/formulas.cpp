#include "tests/faults/formulas.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "gpuharness/plugin.hpp"
#include "tests/faults/faults.hpp"

namespace faults {
namespace {

// In the order of Way.
constexpr std::array way_names{"right",        "right_backward",     "right_in_tiles",
                               "zeros",        "ten_bit_inputs",     "ten_bit_accumulator",
                               "loses_a_term", "loses_a_tile",       "starts_at_zero",
                               "reads_past",   "takes_the_last_tie", "unshifted",
                               "one_pass",     "wrong_epsilon",      "divides_by_zero"};

std::span<const float> row_of(const Rows& op, std::span<const float> matrix, std::size_t row) {
  return matrix.subspan(row * op.n, op.n);
}

// These tolerances are typed, as by a user who knows no error analysis.
void state_typed_row(const Rows& op, const gh::Reference& ref, std::size_t i) {
  const auto x = row_of(op, ref[op.x], i);
  const auto top = std::ranges::max_element(x);
  const auto count = static_cast<double>(op.n);
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / count;
  double variance = 0;
  double exponentials = 0;
  for (const double item : x) {
    variance += (item - mean) * (item - mean) / count;
    exponentials += std::exp(item - *top);
  }
  for (std::size_t k = 0; k < op.n; ++k) {
    const double item = x[k];
    const double share = std::exp(item - *top) / exponentials;
    if (op.formula == Formula::softmax) ref.expect(op.y, i * op.n + k, share, 1e-5 * share);
    if (op.formula == Formula::layer_norm)
      ref.expect(op.y, i * op.n + k, (item - mean) / std::sqrt(variance + 1e-5), 1e-4);
    if (op.formula == Formula::sinc)
      ref.expect(op.y, i * op.n + k, item == 0 ? 1 : std::sin(item) / item, 1e-6);
  }
}

void state_row(const Rows& op, const gh::Reference& ref, std::size_t i) {
  const auto x = row_of(op, ref[op.x], op.formula == Formula::product ? i / op.m : i);
  if (op.formula == Formula::total) {
    ref.expect_total(op.y, i, x);
  } else if (op.formula == Formula::product) {
    ref.expect_dot(op.y, i, x, row_of(op, ref[op.w], i % op.m));
  } else if (op.formula == Formula::maximum) {
    ref.expect(op.y, i, std::ranges::max(x), 0);
  } else if (op.formula == Formula::argmax) {
    ref.expect_bits(op.y, i, static_cast<float>(std::ranges::max_element(x) - x.begin()));
  } else {
    state_typed_row(op, ref, i);
  }
}

gh::Operation<Rows> add_formula(gh::Plugin& plugin, const char* name, Formula formula,
                                const std::vector<Way>& ways) {
  const auto state = [](const Rows& op, gh::Reference& ref) {
    gh::parallel_ranges(op.items, 1, [&](std::size_t i, std::size_t) { state_row(op, ref, i); });
  };
  auto operation = plugin.operation<Rows>(name, state, formula);
  for (const Way way : ways) {
    const std::string way_name = way_names.at(static_cast<std::size_t>(way));
    operation.host(("host_" + way_name).c_str(), [=](const Rows& op, gh::Launch& on) {
      for (std::size_t i = 0; i < op.items; ++i) compute_item(way, {op, on}, i);
    });
    operation.cuda(("cuda_" + way_name).c_str(),
                   GH_IF_CUDA(([=](const Rows& op, gh::Launch& on) { rows_on_gpu(way, op, on); })));
  }
  return operation;
}

}  // namespace

void add_formulas(gh::Plugin& plugin) {
  const std::vector sums{Way::right,        Way::right_backward, Way::right_in_tiles,
                         Way::zeros,        Way::ten_bit_inputs, Way::ten_bit_accumulator,
                         Way::loses_a_term, Way::loses_a_tile};
  add_formula(plugin, "row_total", Formula::total, sums)
      .cuda("cuda_right_by_atomics", GH_IF_CUDA(total_by_atomics));
  add_formula(plugin, "product", Formula::product, sums);
  add_formula(plugin, "maximum", Formula::maximum,
              {Way::right, Way::starts_at_zero, Way::reads_past});
  add_formula(plugin, "argmax", Formula::argmax, {Way::right, Way::takes_the_last_tie});
  add_formula(plugin, "softmax", Formula::softmax,
              {Way::right, Way::unshifted, Way::starts_at_zero});
  add_formula(plugin, "layer_norm", Formula::layer_norm,
              {Way::right, Way::one_pass, Way::wrong_epsilon});
  add_formula(plugin, "sinc", Formula::sinc, {Way::right, Way::divides_by_zero});
}

}  // namespace faults
