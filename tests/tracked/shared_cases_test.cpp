// C++ and Python references must give the same bounds, so both are held to shared_cases.jsonl.
// A case has a formula in postfix notation, and the value, worst case, bias and scale of its
// result. The bounds of an undecided result are left out. The words of a formula are:
//   1.5                an input, or a constant if the type cannot hold it
//   wave:N, whole:N    N irregular inputs: multiples of 1/256 below 2, or whole numbers
//   exp, add, ...      a function of the last one or two numbers
//   each:exp           a function of every number
//   sum, mean, maximum of all numbers; dot multiplies their first half by the second
#include <boost/test/unit_test.hpp>
#include <functional>
#include <map>
#include <sstream>

#include "gpuharness/tracked_sums.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
namespace {

#define UNARY(f) {#f, [](const Real& x) { return f(x); }}
#define BINARY(f) {#f, [](const Real& x, const Real& y) { return f(x, y); }}

template <class T>
class Calculator {
  using Real = gh::Tracked<T>;

 public:
  Real result_of(const std::string& formula) {
    std::istringstream words{formula};
    for (std::string word; words >> word;) apply(word);
    return stack_.at(0);
  }

 private:
  static Real half(const Real& x) { return gh::rounded_to<gh::Half>(x); }

  void apply(const std::string& word) {
    const std::string suffix = word.substr(word.find(':') + 1);
    const std::span all{stack_};
    if (unary_.contains(word)) {
      stack_.back() = unary_.at(word)(stack_.back());
    } else if (binary_.contains(word)) {
      const Real second = stack_.back();
      stack_.pop_back();
      stack_.back() = binary_.at(word)(stack_.back(), second);
    } else if (word.starts_with("each:")) {
      for (Real& x : stack_) x = unary_.at(suffix)(x);
    } else if (word.starts_with("wave:") || word.starts_with("whole:")) {
      const double step = word.starts_with("wave:") ? 1.0 / 256 : 1;
      for (int k = 0; k < std::stoi(suffix); ++k)
        stack_.emplace_back(step * ((37 * k + 11) * k % 1021 - 510));
    } else if (word == "sum") {
      stack_ = {gh::sum(all)};
    } else if (word == "mean") {
      stack_ = {gh::mean(all)};
    } else if (word == "maximum") {
      stack_ = {gh::maximum(all)};
    } else if (word == "dot") {
      stack_ = {gh::dot(all.first(all.size() / 2), all.last(all.size() / 2))};
    } else {
      stack_.emplace_back(std::stod(word));
    }
  }

  std::vector<Real> stack_;
  std::map<std::string, Real (*)(const Real&)> unary_{
      UNARY(exp),   UNARY(exp2),  UNARY(expm1), UNARY(log),  UNARY(log2), UNARY(log10),
      UNARY(log1p), UNARY(sqrt),  UNARY(sin),   UNARY(cos),  UNARY(tan),  UNARY(asin),
      UNARY(acos),  UNARY(atan),  UNARY(sinh),  UNARY(cosh), UNARY(tanh), UNARY(asinh),
      UNARY(acosh), UNARY(atanh), UNARY(erf),   UNARY(erfc), UNARY(abs),  UNARY(floor),
      UNARY(half),  UNARY(rsqrt), UNARY(cbrt),  UNARY(exp10)};
  std::map<std::string, std::function<Real(const Real&, const Real&)>> binary_{
      {"add", std::plus{}},
      {"subtract", std::minus{}},
      {"multiply", std::multiplies{}},
      {"divide", std::divides{}},
      BINARY(pow),
      BINARY(atan2),
      BINARY(hypot),
      BINARY(fmax)};
};

gh::Arithmetic arithmetic_of(const nlohmann::json& declared) {
  const std::map<std::string, gh::Format> formats{{"", gh::Format::none},
                                                  {"tf32", gh::Format::tf32},
                                                  {"float16", gh::Format::f16},
                                                  {"bfloat16", gh::Format::bf16},
                                                  {"float8_e4m3fn", gh::Format::e4m3}};
  return {formats.at(declared.value("accumulator", "")),
          formats.at(declared.value("tensor_cores", "")), declared.value("fast_math", false),
          declared.value("flush_to_zero", false)};
}

template <class T>
void check(const nlohmann::json& row) {
  gh::detail::begin_reference(arithmetic_of(row.value("declared", nlohmann::json::object())));
  const auto result = Calculator<T>{}.result_of(row.at("formula"));
  gh::detail::begin_reference({});
  const std::vector<double> expected = row.at("result");
  std::vector got{result.value()};
  if (result.is_bounded())
    got.insert(got.end(), {result.bound().worst, result.bound().bias, result.bound().scale});
  BOOST_TEST_REQUIRE(got.size() == expected.size());
  for (std::size_t k = 0; k < got.size(); ++k)
    BOOST_TEST(std::abs(got[k] - expected[k]) <= 1e-4 * std::abs(expected[k]),
               "figure " << k << " is " << got[k]);
}

}  // namespace

BOOST_AUTO_TEST_CASE(tracked_numbers_have_the_bounds_of_the_table_that_python_shares) {
  std::istringstream lines{
      test::contents_of(test::product_root() / "libexec/gpuharness/shared_cases.jsonl")};
  for (std::string line; std::getline(lines, line);) {
    BOOST_TEST_INFO_SCOPE(line);
    const auto row = nlohmann::json::parse(line);
    (row.at("type") == "float64" ? check<double> : check<float>)(row);
  }
}

}  // namespace gpuharness
