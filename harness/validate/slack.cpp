#include "harness/validate/slack.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/validate/rules.hpp"

namespace gpuharness {
namespace {

std::complex<double> stated_value(const BufferSpec& output, const gh_expected& expected,
                                  std::size_t i) {
  if (is_complex(output.layout.type))
    return static_cast<const std::complex<double>*>(expected.value)[i];
  return static_cast<const double*>(expected.value)[i];
}

double size_of(std::complex<double> value) {
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

bool is_double(gh_type type) { return type == GH_F64 || type == GH_C128; }

double largest_number(gh_type type) {
  if (type == GH_F16) return 65504;
  return is_double(type) ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
}

}  // namespace

StatedSizes survey_stated(const BufferSpec& output, const gh_expected& expected) {
  StatedSizes sizes;
  if (is_integer(output.layout.type)) return sizes;
  const double limit = largest_number(output.layout.type) / 2;
  const std::size_t end = output.count - expected.unwanted_after;
  double largest = 0;
  bool needs_slack = false;
#pragma omp parallel for reduction(max : largest) reduction(|| : needs_slack) if (end > 65536)
  for (std::size_t i = expected.unwanted_before; i < end; ++i) {
    const std::uint8_t rule = expected.rule[i];
    const double size = size_of(stated_value(output, expected, i));
    if (!has_value(rule) || (rule & GH_RULE_SAME_BITS) != 0 || !std::isfinite(size)) continue;
    largest = std::max(largest, size);
    needs_slack = needs_slack || (takes_slack(rule) && expected.allowed[i] > 0);
  }
  sizes.largest = largest;
  sizes.needs_slack = needs_slack;
  // An 8-bit real saturates, so it never overflows.
  if (output.layout.type == GH_E4M3) sizes.largest = std::min(sizes.largest, gh::E4M3::largest);
  if (output.layout.type == GH_E5M2) sizes.largest = std::min(sizes.largest, gh::E5M2::largest);
  sizes.overflows = sizes.largest > limit;
  if ((expected.flags & (GH_EXPECTED_DERIVED | GH_EXPECTED_ESTIMATED)) != 0)
    sizes.needs_slack = false;
  return sizes;
}

double largest_change(const BufferSpec& output, const gh_expected& one, const gh_expected& other) {
  double largest = 0;
  for (std::size_t i = one.unwanted_before; i < output.count - one.unwanted_after; ++i) {
    const double change = size_of(stated_value(output, one, i) - stated_value(output, other, i));
    if (has_value(one.rule[i]) && has_value(other.rule[i]) && std::isfinite(change))
      largest = std::max(largest, change);
  }
  return largest;
}

// The slack is 1/128 of the largest value, or 4 ulps of a 16-bit type, or 1/4 for an 8-bit one. To
// that it adds what a serial sum of all the terms may lose, and any result whose square underflows.
double slack_of(const BufferSpec& output, const StatedSizes& sizes, double change, double terms) {
  const gh_type type = output.layout.type;
  const double u =
      with_element_type(type, []<class T>(T) { return gh::precision_of<T>().unit_roundoff; });
  const double share =
      std::clamp(8 * u, 0x1p-7, 0.25) + std::min(terms * std::min(u, 0x1p-24), 0.25);
  double underflow = is_double(type) ? 0x1p-511 : 0x1p-63;
  if (type == GH_F16 || type == GH_E5M2) underflow = 0x1p-14;
  if (type == GH_E4M3) underflow = 0x1p-6;
  return share * sizes.largest + change + underflow;
}

}  // namespace gpuharness
