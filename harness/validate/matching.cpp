#include "harness/validate/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <compare>

#include "gpuharness/parallel.hpp"
#include "harness/common/errors.hpp"
#include "harness/validate/rules.hpp"

namespace gpuharness {
namespace {

// How the values of a column are compared. Rows are sorted by their columns in this order.
enum class KeyKind : std::uint8_t { exact, listed, approximate };

enum Side : std::uint8_t { expected_side, written_side };

// A column as unsigned numbers that sort as its values do.
struct SortKeys {
  KeyKind kind;
  std::array<std::vector<std::uint64_t>, 2> of_side;
};

// All NaNs are equal, and come last.
std::uint64_t real_key(double value, KeyKind kind) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  if (std::isnan(value)) return ~std::uint64_t{0};
  const auto bits = std::bit_cast<std::uint64_t>(value == 0 && kind != KeyKind::exact ? 0 : value);
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

KeyKind kind_of(const OutputColumn& column, IndexRange range) {
  KeyKind kind = KeyKind::exact;
  for (std::size_t i = range.first; i < range.end; ++i) {
    const std::uint8_t rule = column.expected->rule[i];
    if (!has_value(rule)) {
      throw CaseFailure{fmt::format(
          R"(the reference gives no value for element {} of "{}", which is in a range of any order)",
          i, column.buffer->name)};
    }
    const bool is_exact = is_integer(column.buffer->layout.type)
                              ? (rule & (GH_RULE_UNDECIDED | GH_RULE_ANSWER)) == 0
                              : (rule & GH_RULE_SAME_BITS) != 0;
    if (!is_exact)
      kind = std::max(kind, rule == GH_RULE_LISTED ? KeyKind::listed : KeyKind::approximate);
  }
  return kind;
}

// Gives all the answers of a list the same key, since any of them may stand for any other.
void merge_listed_answers(SortKeys& keys, std::span<const AnswerList> lists) {
  using Replacement = std::pair<std::uint64_t, std::uint64_t>;
  std::vector<Replacement> replacements;
  for (const AnswerList& list : lists) {
    for (const std::uint64_t answer : list.answers)
      replacements.emplace_back(answer, list.answers.front());
  }
  std::ranges::sort(replacements);
  for (auto& side : keys.of_side) {
    for (std::uint64_t& key : side) {
      const auto found = std::ranges::lower_bound(replacements, key, {}, &Replacement::first);
      if (found != replacements.end() && found->first == key) key = found->second;
    }
  }
}

template <class T>
std::uint64_t key_of(T element, std::size_t part, KeyKind kind) {
  if constexpr (std::is_integral_v<T>) {
    const bool needs_order = std::is_signed_v<T> && kind == KeyKind::approximate;
    return static_cast<std::uint64_t>(+element) ^ (needs_order ? std::uint64_t{1} << 63 : 0);
  } else {
    return real_key(parts_of(gh::widened(element)).at(part), kind);
  }
}

// `part` is 1 for the imaginary parts of a complex column.
SortKeys sort_keys(const OutputColumn& column, IndexRange range, std::size_t part) {
  const KeyKind kind = kind_of(column, range);
  SortKeys keys{kind, {}};
  for (auto& side : keys.of_side) side.resize(range.size());
  with_element_type(column.buffer->layout.type, [&]<class T>(T) {
    const auto* expected = static_cast<const gh::Wide<T>*>(column.expected->value) + range.first;
    const auto* written = reinterpret_cast<const T*>(column.data) + range.first;
    for (std::size_t k = 0; k < range.size(); ++k) {
      keys.of_side[expected_side][k] = key_of(expected[k], part, kind);
      keys.of_side[written_side][k] = key_of(written[k], part, kind);
    }
  });
  if (kind == KeyKind::listed)
    merge_listed_answers(keys, StatedRanges::of(*column.expected).lists_in(range));
  return keys;
}

// It carries its first key, which spares the sort most of its cache misses.
struct SortedRow {
  std::uint64_t first_key;
  std::size_t index;
};

std::strong_ordering compare_rows(std::span<const SortKeys> keys, Side side_a, const SortedRow& a,
                                  Side side_b, const SortedRow& b) {
  if (keys.empty()) return std::strong_ordering::equal;
  if (a.first_key != b.first_key) return a.first_key <=> b.first_key;
  for (const SortKeys& column : keys.subspan(1)) {
    const auto order = column.of_side[side_a][a.index] <=> column.of_side[side_b][b.index];
    if (std::is_neq(order)) return order;
  }
  return std::strong_ordering::equal;
}

std::vector<SortedRow> sorted_rows(std::span<const SortKeys> keys, Side side) {
  const std::vector<std::uint64_t>& first_keys = keys.front().of_side[side];
  std::vector<SortedRow> rows(first_keys.size());
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = {first_keys[k], k};
  std::ranges::sort(rows, [&](const SortedRow& a, const SortedRow& b) {
    return std::is_lt(compare_rows(keys, side, a, side, b));
  });
  return rows;
}

}  // namespace

std::uint64_t integer_at(gh_type type, const void* data, std::size_t i) {
  return with_element_type(
      type, [&]<class T>(T) { return key_of(static_cast<const T*>(data)[i], 0, KeyKind::exact); });
}

std::vector<std::size_t> match_rows(const std::vector<OutputColumn>& columns, IndexRange range) {
  std::vector<SortKeys> keys;
  for (const OutputColumn& column : columns) {
    keys.push_back(sort_keys(column, range, 0));
    if (is_complex(column.buffer->layout.type)) keys.push_back(sort_keys(column, range, 1));
  }
  std::ranges::stable_sort(keys, {}, &SortKeys::kind);
  const std::span<const SortKeys> exact_keys{
      keys.begin(), std::ranges::find(keys, KeyKind::approximate, &SortKeys::kind)};

  std::array<std::vector<SortedRow>, 2> rows;
  gh::parallel_ranges(2, range.size() < 4096 ? 2 : 1, [&](std::size_t first, std::size_t end) {
    for (std::size_t side = first; side < end; ++side)
      rows.at(side) = sorted_rows(keys, static_cast<Side>(side));
  });

  std::vector<std::size_t> places(range.size());
  std::vector<std::size_t> missing;
  std::vector<std::size_t> surplus;
  auto written = rows[written_side].begin();
  const auto order_of_next = [&](const SortedRow& expected) {
    return written == rows[written_side].end()
               ? std::strong_ordering::greater
               : compare_rows(exact_keys, written_side, *written, expected_side, expected);
  };
  for (const SortedRow& expected : rows[expected_side]) {
    while (std::is_lt(order_of_next(expected))) surplus.push_back((written++)->index);
    if (std::is_eq(order_of_next(expected))) {
      places[expected.index] = range.first + (written++)->index;
    } else {
      missing.push_back(expected.index);
    }
  }
  for (; written != rows[written_side].end(); ++written) surplus.push_back(written->index);
  for (std::size_t k = 0; k < missing.size(); ++k) places[missing[k]] = range.first + surplus[k];
  return places;
}

}  // namespace gpuharness
