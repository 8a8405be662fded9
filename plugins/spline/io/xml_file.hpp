// An XML file with the files that it includes. Every error names the file, the line and the
// element.
#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace spline {

class XmlFile {
 public:
  // `parameter` is the config parameter that names the file.
  XmlFile(const std::filesystem::path& path, std::string parameter);

  // If `element` is empty, the error is about the whole file.
  [[noreturn]] void refuse(pugi::xml_node element, const std::string& cause) const;

  // As in "wf.xml:12: <jastrow name="J2">".
  [[nodiscard]] std::string describe(pugi::xml_node element) const;

  // Finds the elements with this tag, at any depth of the file or of `within`. They are in document
  // order, with each <include> expanded.
  [[nodiscard]] std::vector<pugi::xml_node> find(std::string_view tag,
                                                 pugi::xml_node within = {}) const;

  // The first child such as <parameter name="lattice">.
  [[nodiscard]] static pugi::xml_node named_child(pugi::xml_node parent, const char* tag,
                                                  std::string_view name);

  // The element's text, which comments may interrupt.
  [[nodiscard]] static std::vector<std::string> words(pugi::xml_node element);
  [[nodiscard]] std::vector<double> numbers(pugi::xml_node element) const;
  [[nodiscard]] double number(pugi::xml_node element) const;

  // Refuses an element whose `units` are not bohr.
  void require_bohr(pugi::xml_node element) const;

  // These read an attribute. If it is absent, they return an empty string or nullopt.
  [[nodiscard]] static std::string trimmed(pugi::xml_node element, const char* name);
  [[nodiscard]] static std::string lowered(pugi::xml_node element, const char* name);
  [[nodiscard]] std::optional<double> number(pugi::xml_node element, const char* name) const;
  [[nodiscard]] std::optional<int> count(pugi::xml_node element, const char* name) const;

 private:
  struct Document {
    std::filesystem::path path;
    std::string text;
    pugi::xml_document tree;

    [[nodiscard]] std::string place(std::ptrdiff_t offset) const;
  };

  struct Element {
    pugi::xml_node node;
    int depth;
  };

  const Document& load(const std::filesystem::path& path);

  // Lists the document's elements. `chain` is the chain of includes that ends with this file.
  void list(const Document& document, int depth, std::vector<std::filesystem::path>& chain);
  void include(pugi::xml_node element, int depth, std::vector<std::filesystem::path>& chain);

  [[nodiscard]] double parsed(pugi::xml_node element, const std::string& word) const;

  std::string parameter_;
  std::list<Document> documents_;
  std::vector<Element> elements_;
  std::uintmax_t bytes_ = 0;
};

}  // namespace spline
