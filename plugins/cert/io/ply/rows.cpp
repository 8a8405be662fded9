#include "plugins/cert/io/ply/rows.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "plugins/cert/io/sanitized.hpp"

namespace cert::ply {

void Rows::start_row(const Element& element, std::int64_t row) {
  element_ = &element;
  row_ = row;
  used_words_ = 0;
  if (encoding_ == Encoding::text ? lines_.next() : !bytes_.empty()) return;
  throw BadMesh{fmt::format(R"(is cut short: it has {} rows of "{}", and its header counts {})",
                            row, element.name, element.rows)};
}

void Rows::end_row() const {
  if (encoding_ == Encoding::text && used_words_ < lines_.words().size()) {
    refuse("has more values than the header lists");
  }
}

void Rows::end_file() {
  const bool has_more = encoding_ == Encoding::text
                            ? lines_.next()
                            : !bytes_.empty() && bytes_ != "\n" && bytes_ != "\r\n";
  if (has_more) throw BadMesh{"is too long: it has more rows than its header counts"};
}

double Rows::coordinate(Type type) {
  const double value =
      encoding_ == Encoding::text ? coordinate_of(next_word(), lines_.number()) : next_binary(type);
  const auto narrowed = static_cast<float>(value);
  if (!std::isfinite(narrowed)) refuse("has a coordinate that is not finite");
  return type.kind == Kind::real && type.bytes == 4 ? narrowed : value;
}

std::int64_t Rows::whole_number(Type type) {
  const double value =
      encoding_ == Encoding::text ? real_of(next_word()).value_or(-1) : next_binary(type);
  if (value < 0 || value > UINT32_MAX || value != std::floor(value)) {
    refuse("has a length or an index that is not a non-negative integer");
  }
  return static_cast<std::int64_t>(value);
}

void Rows::skip(const Property& property) {
  for (std::int64_t i = property.length ? whole_number(*property.length) : 1; i > 0; --i) {
    if (encoding_ == Encoding::text) {
      next_word();
    } else {
      next_binary(property.type);
    }
  }
}

void Rows::refuse(std::string_view cause) const {
  const std::string line =
      encoding_ == Encoding::text ? fmt::format(", on line {},", lines_.number()) : "";
  throw BadMesh{fmt::format("is cut short or damaged: {} {} of {}{} {}", element_->name, row_ + 1,
                            element_->rows, line, cause)};
}

std::string_view Rows::next_word() {
  if (used_words_ == lines_.words().size()) refuse("lacks a value");
  return lines_.words()[used_words_++];
}

double Rows::next_binary(Type type) {
  if (bytes_.size() < type.bytes) refuse("lacks a value");
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < type.bytes; ++i) {
    const std::size_t at = encoding_ == Encoding::big_endian ? i : type.bytes - 1 - i;
    bits = bits << 8 | static_cast<unsigned char>(bytes_[at]);
  }
  bytes_.remove_prefix(type.bytes);
  if (type.bytes == 8) return std::bit_cast<double>(bits);
  if (type.kind == Kind::real) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const double range = std::ldexp(1.0, static_cast<int>(8 * type.bytes));
  const auto value = static_cast<double>(bits);
  return type.kind == Kind::signed_integer && value >= range / 2 ? value - range : value;
}

}  // namespace cert::ply
