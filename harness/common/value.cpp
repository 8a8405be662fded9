#include "harness/common/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// Holds every 64-bit integer exactly.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

// Removes a leading sign, and returns it.
int consume_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative ? -1 : 1;
}

template <class T>
std::optional<T> consume_number(std::string_view& text) {
  const int sign = consume_sign(text);
  if (text.starts_with('-')) return std::nullopt;
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return static_cast<T>(sign) * number;
}

template <class T>
std::optional<T> parse_number(std::string_view written) {
  std::string compact{trim(written)};
  std::erase(compact, '_');
  if (compact.find('^') != std::string::npos) std::erase(compact, ' ');
  std::string_view text = compact;

  auto number = consume_number<T>(text);
  if (number && text.starts_with('^')) {
    text.remove_prefix(1);
    const auto exponent = consume_number<int>(text);
    const bool has_addend = text.starts_with('+') || text.starts_with('-');
    const auto addend = has_addend ? consume_number<T>(text) : T{0};
    if (!exponent || !addend) return std::nullopt;
    number =
        std::copysign(std::pow(std::abs(*number), static_cast<T>(*exponent)), *number) + *addend;
  }
  return number && text.empty() && std::isfinite(*number) ? number : std::nullopt;
}

template <class T>
std::string describe_range(std::string_view noun, T min, T max) {
  const bool has_min = min > std::numeric_limits<T>::lowest();
  const bool has_max = max < std::numeric_limits<T>::max();
  if (has_min && has_max) return fmt::format("{} from {} to {}", noun, min, max);
  if (has_min) return fmt::format("{} of at least {}", noun, min);
  if (has_max) return fmt::format("{} of at most {}", noun, max);
  return std::string{noun};
}

[[noreturn]] void refuse(const std::string& name, std::string_view text,
                         const std::string& wanted) {
  throw BadInput{fmt::format(R"("{}" must be {}, not "{}".)", name, wanted, text), name};
}

}  // namespace

std::string spell(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  using Bounds = std::numeric_limits<std::int64_t>;
  const auto number = parse_number<Wide>(text);
  if (!number || *number != std::trunc(*number)) return std::nullopt;
  if (*number < Wide{Bounds::min()} || *number > Wide{Bounds::max()}) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<double> parse_real(std::string_view text) { return parse_number<double>(text); }

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::string describe_integers(std::int64_t min, std::int64_t max) {
  return describe_range("an integer", min, max);
}

std::string describe_reals(double min, double max) { return describe_range("a number", min, max); }

std::int64_t integer_setting(const std::string& name, std::string_view text, std::int64_t min,
                             std::int64_t max) {
  const auto number = parse_integer(text);
  if (!number || *number < min || *number > max) refuse(name, text, describe_integers(min, max));
  return *number;
}

double real_setting(const std::string& name, std::string_view text, double min, double max) {
  const auto number = parse_real(text);
  if (!number || *number < min || *number > max) refuse(name, text, describe_reals(min, max));
  return *number;
}

bool boolean_setting(const std::string& name, std::string_view text) {
  const auto truth = parse_boolean(text);
  if (!truth) refuse(name, text, "true or false");
  return *truth;
}

std::size_t choice_setting(const std::string& name, std::string_view text,
                           const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, trim(text));
  if (found == choices.end()) {
    throw BadInput{fmt::format(R"("{}" cannot be "{}". {})", name, text, suggest(text, choices)),
                   name};
  }
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace gpuharness
