#include "harness/engine/given_outputs.hpp"

#include <algorithm>
#include <cmath>

#include "harness/common/array_file.hpp"
#include "harness/validate/elements.hpp"

namespace gpuharness {
namespace {

// Of the finite elements. Scaling by the largest keeps the squares from overflowing.
double root_mean_square(const Elements& array) {
  return with_elements(array, [](auto items) {
    double largest = 0;
    for (const auto item : items) {
      if (std::isfinite(modulus(item))) largest = std::max(largest, modulus(item));
    }
    double squares = 0;
    for (const auto item : items) {
      const double share = modulus(item) / largest;
      if (std::isfinite(share)) squares += share * share;
    }
    return largest == 0 ? 0 : largest * std::sqrt(squares / static_cast<double>(items.size()));
  });
}

}  // namespace

// Without a formula there is no error model, so the default is a choice. It allows 256 roundings in
// float or double, which two orders of adding 4,096 terms stay within, or two ulps of a narrower
// type. An element that cancels keeps the error of a typical one, which atol covers.
GivenOutput::GivenOutput(const BufferSpec& output, gh_type type, HostMemory values,
                         const ExpectedSource& source)
    : type_{type}, count_{output.count}, values_{std::move(values)} {
  if (is_integer(type)) return;
  const auto precision =
      with_element_type(output.layout.type, []<class T>(T) { return gh::precision_of<T>(); });
  const double usual = (precision.unit_roundoff > 0x1p-24 ? 4 : 256) * precision.unit_roundoff;
  rtol_ = source.rtol.value_or(usual);
  atol_ = source.atol ? *source.atol : rtol_ * root_mean_square({type, values_.bytes()});
  if (rtol_ > 0) atol_ += precision.smallest;
}

void GivenOutput::state(gh_expected& expected) const {
  expected.flags = 0;
  with_element_type(type_, [&]<class T>(T) {
    for (std::size_t i = expected.unwanted_before; i < count_ - expected.unwanted_after; ++i) {
      const T value = values_.as<T>()[i];
      static_cast<gh::Wide<T>*>(expected.value)[i] = gh::widened(value);
      if constexpr (std::is_integral_v<T>) {
        expected.rule[i] = GH_RULE_VALUE | GH_RULE_SAME_BITS;
      } else {
        expected.rule[i] = GH_RULE_VALUE | GH_RULE_ALLOWED;
        expected.allowed[i] = atol_ + (std::isfinite(modulus(value)) ? rtol_ * modulus(value) : 0);
      }
    }
  });
}

GivenOutputs read_expected_files(const Problem& problem) {
  const ProblemRequest& request = problem.request();
  GivenOutputs given;
  for (const BufferSpec& buffer : problem.spec().buffers) {
    auto& output = given.emplace_back();
    const auto file = request.expected.files.find(buffer.name);
    if (!buffer.is_output || file == request.expected.files.end()) continue;
    const StoredArray array = open_array(request.resolve(file->second), buffer.name);
    const ArrayLayout layout = expected_layout(buffer, array.layout.type);
    HostMemory values{buffer.count * element_types.at(layout.type).bytes};
    read_array(array, layout, values.bytes());
    output.emplace(buffer, layout.type, std::move(values), request.expected);
  }
  return given;
}

}  // namespace gpuharness
