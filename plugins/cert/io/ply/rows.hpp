// The rows of a PLY file, as text or as bytes. Every failure is a BadMesh that names the row.
#pragma once

#include <string_view>

#include "plugins/cert/io/ply/header.hpp"

namespace cert::ply {

class Rows {
 public:
  Rows(Encoding encoding, Lines& after_header)
      : encoding_{encoding}, lines_{after_header}, bytes_{after_header.rest()} {}

  void start_row(const Element& element, std::int64_t row);
  void end_row() const;

  // Refuses more rows than the header counts, since they may be vertices.
  void end_file();

  // These consume the row's next value.
  double coordinate(Type type);
  std::int64_t whole_number(Type type);  // never negative
  void skip(const Property& property);

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::string_view next_word();
  double next_binary(Type type);

  Encoding encoding_;
  Lines& lines_;
  std::size_t used_words_ = 0;
  std::string_view bytes_;  // the binary rows that are still unread
  const Element* element_ = nullptr;
  std::int64_t row_ = 0;
};

}  // namespace cert::ply
