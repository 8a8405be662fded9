// The header of a PLY file, which describes the rows that follow it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plugins/cert/io/words.hpp"

namespace cert::ply {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };
enum class Kind : std::uint8_t { signed_integer, unsigned_integer, real };

struct Type {
  Kind kind;
  std::size_t bytes;
};

struct Property {
  std::string name;
  Type type;
  std::optional<Type> length;  // the type of the length, if the property is a list
};

struct Element {
  std::string name;
  std::int64_t rows;
  std::vector<Property> properties;
};

struct Header {
  Encoding encoding;
  std::vector<Element> elements;
};

// Leaves `lines` at end_header. Throws BadMesh.
Header read_header(Lines& lines);

}  // namespace cert::ply
