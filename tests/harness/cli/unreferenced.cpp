// Row sums with no reference, for `expected` and --against.
#include <algorithm>

#include "gpuharness/plugin.hpp"

namespace {

struct RowSums {
  explicit RowSums(gh::Problem& p)
      : rows{p.size("rows", 3)},
        columns{p.size("columns", 2)},
        x{p.input<float>("x", {rows, columns})},
        y{p.output<float>("y", rows)} {}
  std::size_t rows;
  std::size_t columns;
  gh::Input<float> x;
  gh::Output<float> y;
};

// `add(row, columns)` gives one row's sum.
template <class Add>
auto by_rows(Add add) {
  return [=](const RowSums& op, gh::Launch& on) {
    for (std::size_t r = 0; r < op.rows; ++r)
      on[op.y][r] = add(on[op.x] + r * op.columns, op.columns);
  };
}

float forwards(const float* row, std::size_t n) {
  float sum = 0;
  for (std::size_t i = 0; i < n; ++i) sum += row[i];
  return sum;
}

float backwards(const float* row, std::size_t n) {
  float sum = 0;
  while (n > 0) sum += row[--n];
  return sum;
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "unreferenced") {
  plugin.operation<RowSums>("sums", gh::no_reference)
      .host("forwards", by_rows(forwards), {.baseline = true})
      .host("backwards", by_rows(backwards), {.knobs = {{"unroll", 1, {1, 4}}}})
      .host("short", by_rows([](const float* row, std::size_t n) { return forwards(row, n - 1); }))
      .host("scaled",
            by_rows([](const float* row, std::size_t n) { return 1.001F * forwards(row, n); }))
      .host("clamped", by_rows([](const float* row, std::size_t n) {
              return std::min(forwards(row, n), 5.0F);
            }))
      .host("idle", [](const RowSums&, gh::Launch&) {});
}
