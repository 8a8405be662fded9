// The value of a parameter, and how configs may spell numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace gpuharness {

using Value = std::variant<bool, std::int64_t, double, std::string>;

// A map that keeps its insertion order. Reports write it as a JSON object.
template <class T>
using Named = std::vector<std::pair<std::string, T>>;

// The entry of that name, added at the end if there is none.
template <class T>
T& entry(Named<T>& entries, std::string_view name) {
  for (auto& [key, value] : entries) {
    if (key == name) return value;
  }
  return entries.emplace_back(name, T{}).second;
}

// For an enumeration that has an overload of words_of, which lists a word for each value.
template <class Enum>
constexpr const char* word_of(Enum value) {
  return words_of(value).at(static_cast<std::size_t>(value));
}

// Formats a value in the canonical form that case ids use.
std::string spell(const Value& value);

// Accepts 1000, 1_000, 1e3, 1000.0, 2^20, 2^32+1 and -2^31. Returns nothing unless the text is
// exactly a 64-bit integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

// Accepts the same forms, and also fractions and 2^-24. Returns nothing unless the text is a finite
// number.
std::optional<double> parse_real(std::string_view text);

// Accepts true, yes, on, false, no and off, in upper or lower case.
std::optional<bool> parse_boolean(std::string_view text);

// These parse the setting `name`. For a bad value they throw a BadInput that says what is accepted.
std::int64_t integer_setting(const std::string& name, std::string_view text, std::int64_t min,
                             std::int64_t max);
double real_setting(const std::string& name, std::string_view text, double min, double max);
bool boolean_setting(const std::string& name, std::string_view text);
std::size_t choice_setting(const std::string& name, std::string_view text,
                           const std::vector<std::string>& choices);

// "an integer from 1 to 16", "a number".
std::string describe_integers(std::int64_t min, std::int64_t max);
std::string describe_reals(double min, double max);

}  // namespace gpuharness
