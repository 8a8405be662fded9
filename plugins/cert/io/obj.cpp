// OBJ. Only positions and faces are kept, so no other file is opened.
#include <fmt/format.h>

#include <span>

#include "plugins/cert/io/sanitized.hpp"
#include "plugins/cert/io/words.hpp"

namespace cert {
namespace {

// A corner is written as position/texture/normal.
std::string obj_face(const Words& words, std::size_t line) {
  if (words.size() < 4) {
    throw BadMesh{fmt::format("is cut short or damaged: the face on line {} lacks a corner", line)};
  }
  std::string face = "f";
  for (const std::string_view corner : std::span{words}.subspan(1)) {
    const std::int64_t index = integer_of(corner.substr(0, corner.find('/'))).value_or(0);
    if (index == 0 || index < -INT32_MAX || index > INT32_MAX) {
      throw BadMesh{
          fmt::format(R"(is damaged: the corner "{}" on line {} names no vertex)", corner, line)};
    }
    face += fmt::format(" {}", index);
  }
  return face + "\n";
}

}  // namespace

SanitizedMesh sanitize_obj(std::string_view bytes) {
  require_plain_text(bytes);
  SanitizedMesh sanitized;
  for (Lines lines{bytes}; lines.next();) {
    const Words& words = lines.words();
    if (words[0] == "v") {
      sanitized.bytes += "v " + sanitized.points.add({position_of(words, lines.number())}) + "\n";
    } else if (words[0] == "f") {
      sanitized.bytes += obj_face(words, lines.number());
      sanitized.has_faces = true;
    }
  }
  if (!sanitized.points.all().empty() && !sanitized.has_faces) {
    throw BadMesh{"has vertices but no face, so it may be cut short. Export it again, with faces"};
  }
  return sanitized;
}

}  // namespace cert
