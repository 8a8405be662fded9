// An operation for each kind of output. The parameter "fault" makes its host kernel wrong in a
// named way, and "other_style" chooses between two kernels that are both right.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "gpuharness/plugin.hpp"

namespace {

struct Behaviour {
  Behaviour(gh::Problem& p, std::initializer_list<const char*> faults)
      : fault{faults.begin()[p.choice<std::size_t>("fault", faults)]},
        is_other_style{p.boolean("other_style", false)} {}

  std::string fault;
  bool is_other_style;
};

// Doubles each element of rows that have a pitch, in place or into a second buffer.
struct Pitched : Behaviour {
  Pitched(gh::Problem& p, bool in_place)
      : Behaviour{p,
                  {"none", "writes_padding", "zeroes_padding", "reads_padding", "loses_tail",
                   "accumulates"}},
        rows{p.size("rows", 40)},
        tolerance{p.real("tolerance", 0)},
        x{p.input<float>("x", {rows, columns}, {.pitch = pitch})},
        y{in_place ? p.output_over("y", x, {rows, columns}, pitch)
                   : p.output<float>("y", {rows, columns}, {.pitch = pitch})} {}

  void reference(gh::Reference& ref) const {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = row * pitch; i < row * pitch + columns; ++i)
        ref.expect(y, i, 2.0 * ref[x][i], tolerance);
    }
  }

  void launch(gh::Launch& on) const {
    std::size_t width = fault == "writes_padding" ? pitch : columns;
    if (fault == "loses_tail") width = columns / 32 * 32;
    const bool accumulates = fault == "accumulates";
    for (std::size_t row = 0; row < rows; ++row) {
      const float* from = on[x] + row * pitch;
      float* to = on[y] + row * pitch;
      for (std::size_t j = 0; j < width; ++j) to[j] = 2 * from[j] + (accumulates ? to[j] : -0.0F);
      if (fault == "zeroes_padding") to[columns] = 0;
      if (fault == "reads_padding") to[0] += 0 * from[columns];
    }
  }

  static constexpr std::size_t columns = 1000;
  static constexpr std::size_t pitch = 1024;
  std::size_t rows;
  double tolerance;
  gh::Input<float> x;
  gh::Output<float> y;
};

// Keeps a third of each positive element, in any order.
struct Compact : Behaviour {
  explicit Compact(gh::Problem& p)
      : Behaviour{p, {"none", "duplicates", "clears_tail", "skips_one"}},
        n{p.size("n", 1000)},
        is_tail_free{p.boolean("free_tail", false)},
        x{p.input<float>("x", n)},
        y{p.output<float>("y", n)},
        kept{p.output<std::uint32_t>("kept", 1)} {}

  void reference(gh::Reference& ref) const {
    std::uint32_t count = 0;
    for (const float value : ref[x]) {
      if (value > 0) ref.expect_elementwise(y, count++, {value / 3.0}, 1);
    }
    ref.in_any_order(0, count, y);
    if (is_tail_free) {
      ref.expect_anything(y, count, n - count);
    } else {
      ref.expect_untouched(y, count, n - count);
    }
    ref.expect_bits(kept, 0, count);
  }

  void launch(gh::Launch& on) const {
    std::vector<float> found;
    for (std::size_t i = 0; i < n; ++i) {
      if (on[x][i] > 0) found.push_back(on[x][i] / 3);
    }
    if (is_other_style) std::ranges::reverse(found);
    if (fault == "duplicates") found.at(7) = found.at(6);
    for (std::size_t i = fault == "skips_one" ? 1 : 0; i < found.size(); ++i) on[y][i] = found[i];
    if (fault == "clears_tail") std::fill(on[y] + found.size(), on[y] + n, 0.0F);
    *on[kept] = static_cast<std::uint32_t>(found.size());
  }

  std::size_t n;
  bool is_tail_free;
  gh::Input<float> x;
  gh::Output<float> y;
  gh::Output<std::uint32_t> kept;
};

// The k largest of each row, with their indices. The inputs have many ties. k = 1 is argmax.
struct TopK : Behaviour {
  explicit TopK(gh::Problem& p)
      : Behaviour{p, {"none", "separates", "repeats", "takes_smallest"}},
        rows{p.size("rows", 20)},
        n{p.size("n", 100)},
        k{p.size("k", 8)},
        is_sorted{p.boolean("sorted", false)},
        x{p.input<float>("x", {rows, n}, {.values = gh::integers(-20, 20)})},
        values{p.output<float>("values", {rows, k})},
        indices{p.output<std::int32_t>("indices", {rows, k})} {}

  void reference(gh::Reference& ref) const {
    for (std::size_t row = 0; row < rows; ++row) {
      const auto items = ref[x].subspan(row * n, n);
      std::vector<float> sorted(items.begin(), items.end());
      std::ranges::sort(sorted, std::greater{});
      for (std::size_t j = 0; j < k; ++j) ref.expect_bits(values, row * k + j, sorted[j]);
      for (std::size_t j = 0; j < k;) {
        std::vector<std::size_t> tied;
        for (std::size_t i = 0; i < n; ++i) {
          if (items[i] == sorted[j]) tied.push_back(i);
        }
        ref.expect_some_of(indices, row * k + j, std::min(tied.size(), k - j), tied);
        j += tied.size();
      }
      if (!is_sorted) ref.in_any_order(row * k, k, values, indices);
    }
  }

  void launch(gh::Launch& on) const {
    for (std::size_t row = 0; row < rows; ++row) {
      const float* items = on[x] + row * n;
      std::vector<std::int32_t> order(n);
      std::iota(order.begin(), order.end(), 0);
      if (is_other_style) std::ranges::reverse(order);
      std::ranges::stable_sort(order, [&](int a, int b) { return items[a] > items[b]; });
      write_row(order, items, on[values] + row * k, on[indices] + row * k);
    }
  }

  void write_row(std::vector<std::int32_t>& order, const float* items, float* top,
                 std::int32_t* places) const {
    const std::int32_t smallest = order.back();
    order.resize(k);
    if (is_other_style && !is_sorted) std::ranges::reverse(order);
    for (std::size_t j = 0; j < k; ++j) {
      top[j] = items[order[j]];
      places[j] = order[j];
      if (fault == "repeats" && j > 0 && top[j] == top[j - 1]) places[j] = places[j - 1];
    }
    if (fault == "separates") std::swap(places[0], places[k - 1]);
    if (fault == "takes_smallest") places[0] = smallest;
  }

  std::size_t rows;
  std::size_t n;
  std::size_t k;
  bool is_sorted;
  gh::Input<float> x;
  gh::Output<float> values;
  gh::Output<std::int32_t> indices;
};

// x / 8 as int8, so that one input in eight is a tie, and the large ones saturate.
struct Quantise : Behaviour {
  explicit Quantise(gh::Problem& p)
      : Behaviour{p, {"none", "truncates", "wraps"}},
        error{p.real("error", 0)},
        x{p.input<float>("x", 1000, {.values = gh::integers(-1200, 1200)})},
        q{p.output<std::int8_t>("q", 1000)} {}

  void reference(gh::Reference& ref) const {
    for (std::size_t i = 0; i < q.count; ++i) {
      if (error > 0) {
        ref.expect_rounded(q, i, ref[x][i] / 8.0, error);
      } else {
        ref.expect_rounded(q, i, gh::Tracked<float>{ref[x][i]} / 8);
      }
    }
  }

  void launch(gh::Launch& on) const {
    for (std::size_t i = 0; i < q.count; ++i) {
      const float scaled = on[x][i] * 0.125F;
      float whole = is_other_style ? std::round(scaled) : std::nearbyint(scaled);
      if (fault == "truncates") whole = std::trunc(scaled);
      if (fault != "wraps") whole = std::clamp(whole, -128.0F, 127.0F);
      on[q][i] = static_cast<std::int8_t>(static_cast<int>(whole));
    }
  }

  double error;
  gh::Input<float> x;
  gh::Output<std::int8_t> q;
};

// y = 300 x where the mask is set, and x elsewhere. The other output says where y is positive.
template <class T>
struct Masked : Behaviour {
  explicit Masked(gh::Problem& p)
      : Behaviour{p, {"none", "one_step_off", "overflows", "writes_255", "reads_past_the_end"}},
        x{p.input<T>("x", n, {.values = gh::normal()})},
        mask{p.input<bool>("mask", n)},
        y{p.output<T>("y", n)},
        positive{p.output<bool>("positive", n)} {}

  void reference(gh::Reference& ref) const {
    for (std::size_t i = 0; i < n; ++i) {
      const double value = gh::widened(ref[x][i]) * (ref[mask][i] ? 300 : 1);
      ref.expect_elementwise<float>(y, i, {value}, 1);
      ref.expect_bits(positive, i, value > 0);
    }
  }

  void launch(gh::Launch& on) const {
    for (std::size_t i = 0; i < n; ++i) {
      const float value = on[x][i] * (on[mask][i] ? 300.0F : 1.0F);
      on[y][i] = T{value};
      if (fault == "one_step_off" && i == 5) on[y][i].bits ^= 1;
      if (fault == "overflows" && std::abs(value) > T::largest) on[y][i].bits = 0x7f;
      const std::uint8_t yes = fault == "writes_255" ? 255 : 1;
      reinterpret_cast<std::uint8_t*>(on[positive])[i] = value > 0 ? yes : 0;
    }
    if (fault == "reads_past_the_end") on[y][0] = T{on[y][0] + 0 * on[x][n]};
  }

  static constexpr std::size_t n = 1000;
  gh::Input<T> x;
  gh::Input<bool> mask;
  gh::Output<T> y;
  gh::Output<bool> positive;
};

// Large for little work: a ramp, of which each `run` elements may be in any order.
struct Runs : Behaviour {
  explicit Runs(gh::Problem& p)
      : Behaviour{p, {"none", "duplicates"}},
        run{p.size("run", 7)},
        y{p.output<float>("y", p.size("n", 1000))} {}

  void reference(gh::Reference& ref) const {
    ref.metric("stated_whole", ref.wants(y, 0) && ref.wants(y, y.count - 1) ? 1 : 0);
    for (std::size_t i = 0; i < y.count; ++i) ref.expect(y, i, static_cast<double>(i), 0.25);
    for (std::size_t i = 0; i < y.count; i += run)
      ref.in_any_order(i, std::min(run, y.count - i), y);
  }

  void launch(gh::Launch& on) const {
    float* data = on[y];
    std::iota(data, data + y.count, 0);
    for (std::size_t i = 0; i < y.count; i += run)
      std::reverse(data + i, data + std::min(i + run, y.count));
    if (fault == "duplicates") data[y.count / 2] = data[y.count / 2 - 1];
  }

  std::size_t run;
  gh::Output<float> y;
};

template <class Op, class... Arguments>
void add(gh::Plugin& plugin, const char* name, Arguments... arguments) {
  plugin
      .operation<Op>(
          name, [](const Op& op, gh::Reference& ref) { op.reference(ref); }, arguments...)
      .host("host", [](const Op& op, gh::Launch& on) { op.launch(on); }, {.reproducible = true});
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "kinds") {
  add<Pitched>(plugin, "pitched", false);
  add<Pitched>(plugin, "pitched_in_place", true);
  add<Compact>(plugin, "compact");
  add<TopK>(plugin, "top_k");
  add<Quantise>(plugin, "quantise");
  add<Masked<gh::E4M3>>(plugin, "e4m3");
  add<Masked<gh::E5M2>>(plugin, "e5m2");
  add<Runs>(plugin, "runs");
}
