// How much longer a reference takes with gh::Tracked than the same loop in double, on one core.
// Both state their elements, as a reference must.
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

#include "gpuharness/reference.hpp"

namespace {

using Real = gh::Tracked<float>;
using Row = std::span<const float>;
constexpr std::size_t n = 1024;

// An output of n elements.
struct Target {
  Target() {
    expected.rule = rule.data();
    expected.value = value.data();
    expected.allowed = allowed.data();
    expected.likely = likely.data();
    abi.expected = &address;
  }

  void state(std::size_t i, double x) const { ref.expect(y, i, x, 1e-6); }
  void state(std::size_t i, const Real& x) const { ref.expect(y, i, x); }

  std::vector<std::uint8_t> rule = std::vector<std::uint8_t>(n);
  std::vector<double> value = std::vector<double>(n);
  std::vector<double> allowed = value;
  std::vector<gh_likely_error> likely = std::vector<gh_likely_error>(n);
  gh_expected expected{};
  gh_expected* address = &expected;
  gh_reference abi{};
  gh::Reference ref{abi};
  gh::Output<float> y{0, GH_F32, n};
};

template <class Number, class Items>
Number total(const Items& items) {
  if constexpr (std::is_same_v<Number, Real>) {
    return gh::sum(items);
  } else {
    double sum = 0;
    for (const double item : items) sum += item;
    return sum;
  }
}

template <class Number, class A, class B>
Number product(const A& a, const B& b) {
  if constexpr (std::is_same_v<Number, Real>) {
    return gh::dot(a, b);
  } else {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += double{a[k]} * b[k];
    return sum;
  }
}

template <class Number>
void axpby(Row x, const Target& out) {
  for (std::size_t i = 0; i < n; ++i) out.state(i, 3 * Number{x[i]} + 0.5F * Number{x[n + i]});
}

template <class Number>
void gelu(Row x, const Target& out) {
  for (std::size_t i = 0; i < n; ++i) {
    const Number item = x[i];
    out.state(i, 0.5F * item * (1 + erf(item * std::sqrt(0.5))));
  }
}

template <class Number>
void softmax(Row x, const Target& out) {
  const float top = *std::max_element(x.begin(), x.begin() + n);
  std::vector<Number> terms(n);
  for (std::size_t i = 0; i < n; ++i) terms[i] = exp(Number{x[i]} - top);
  const auto sum = total<Number>(terms);
  for (std::size_t i = 0; i < n; ++i) out.state(i, terms[i] / sum);
}

template <class Number>
void layer_norm(Row x, const Target& out) {
  const Number mean = total<Number>(x.first(n)) / n;
  std::vector<Number> centred(n);
  for (std::size_t i = 0; i < n; ++i) centred[i] = x[i] - mean;
  const Number deviation = sqrt(product<Number>(centred, centred) / n + 1e-5);
  for (std::size_t i = 0; i < n; ++i) out.state(i, centred[i] / deviation);
}

template <class Number, std::size_t length>
void dot(Row x, const Target& out) {
  for (std::size_t i = 0; i < 16; ++i)
    out.state(i, product<Number>(x.first(length), x.subspan(n + i, length)));
}

// The shortest of many runs, which other programs disturb the least.
double seconds_of(void (*reference)(Row, const Target&), Row x) {
  const Target out;
  std::chrono::duration<double> shortest{1};
  for (int run = 0; run < 2000; ++run) {
    const auto start = std::chrono::steady_clock::now();
    reference(x, out);
    shortest = std::min<decltype(shortest)>(shortest, std::chrono::steady_clock::now() - start);
  }
  return shortest.count();
}

}  // namespace

int main() {
  std::mt19937 engine{1};
  std::normal_distribution<float> normal;
  std::vector<float> x(8 * n);
  for (float& item : x) item = normal(engine);

  std::puts("reference            double     tracked   ratio");
  const auto compare = [&](const char* name, auto in_double, auto tracked) {
    const double plain = seconds_of(in_double, x);
    const double with_errors = seconds_of(tracked, x);
    std::printf("%-16s %7.2f us  %7.2f us  %6.1f\n", name, plain * 1e6, with_errors * 1e6,
                with_errors / plain);
  };
  compare("ax + by", axpby<double>, axpby<Real>);
  compare("GELU", gelu<double>, gelu<Real>);
  compare("softmax", softmax<double>, softmax<Real>);
  compare("layer norm", layer_norm<double>, layer_norm<Real>);
  compare("dot of 256", dot<double, 256>, dot<Real, 256>);
  compare("dot of 4096", dot<double, 4096>, dot<Real, 4096>);
}
