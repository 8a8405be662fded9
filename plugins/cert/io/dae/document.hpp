// The XML of a COLLADA file. Every failure is a BadMesh that names the element and its line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace cert::dae {

class Document {
 public:
  explicit Document(std::string_view bytes);

  [[nodiscard]] pugi::xml_node root() const { return xml_.document_element(); }

  // The node, geometry or visual_scene that the url of an <instance_...> names.
  [[nodiscard]] pugi::xml_node instanced_by(pugi::xml_node instance) const;

  // The numbers in an element's text.
  [[nodiscard]] std::vector<double> reals(pugi::xml_node element) const;
  [[nodiscard]] std::vector<std::size_t> indices(pugi::xml_node element) const;

  // An attribute such as count, offset or stride.
  [[nodiscard]] std::size_t size(pugi::xml_node element, const char* attribute,
                                 std::optional<std::size_t> fallback = std::nullopt) const;

  [[noreturn]] void refuse(pugi::xml_node element, std::string_view cause) const;

 private:
  [[nodiscard]] std::size_t line_at(std::ptrdiff_t offset) const;

  std::string_view bytes_;
  pugi::xml_document xml_;
  std::multimap<std::string, pugi::xml_node> targets_;  // keyed by NAME#ID
};

}  // namespace cert::dae
