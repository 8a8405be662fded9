// An XML file whose every complaint names the file, the line and the element.
#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

namespace spline {

class XmlFile {
 public:
  explicit XmlFile(std::string path);

  [[noreturn]] void refuse(pugi::xml_node element, const std::string& cause) const;

  // The elements at any depth that match an XPath step, such as "jastrow[@type]".
  [[nodiscard]] std::vector<pugi::xml_node> find(const std::string& step) const;

  // The element's text, which comments may interrupt.
  [[nodiscard]] static std::vector<std::string> words(pugi::xml_node element);
  [[nodiscard]] std::vector<double> numbers(pugi::xml_node element) const;

  // An attribute. `lowered` is empty, and the others are nothing, if it is absent.
  [[nodiscard]] static std::string lowered(pugi::xml_node element, const char* name);
  [[nodiscard]] std::optional<double> number(pugi::xml_node element, const char* name) const;
  [[nodiscard]] std::optional<int> count(pugi::xml_node element, const char* name) const;

 private:
  [[nodiscard]] double parsed(pugi::xml_node element, const std::string& word) const;
  [[nodiscard]] std::string place(std::ptrdiff_t offset) const;

  std::string path_;
  std::string text_;
  pugi::xml_document document_;
};

}  // namespace spline
