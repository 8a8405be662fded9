// Filling the template of a page.
#pragma once

#include <ostream>
#include <string_view>

namespace gpuharness {

// Writes the page, and calls fill(NAME) in place of each {{NAME}}. Only the template is searched
// for slots, never what fills them.
void fill_template(std::ostream& out, std::string_view page, const auto& fill) {
  for (std::size_t at = 0; (at = page.find("{{")) != std::string_view::npos;) {
    const std::size_t end = page.find("}}", at);
    out << page.substr(0, at);
    fill(page.substr(at + 2, end - at - 2));
    page.remove_prefix(end + 2);
  }
  out << page;
}

// Without a "<", nothing can end the script element that holds the JSON.
inline void write_without_tags(std::ostream& out, std::string_view json) {
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos;) {
    out << json.substr(0, at) << "\\u003c";
    json.remove_prefix(at + 1);
  }
  out << json;
}

}  // namespace gpuharness
