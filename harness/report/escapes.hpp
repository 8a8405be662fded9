// Text from plugins and configs, made inert in each format. Control characters are spelled out,
// and bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace gpuharness {

// For XML and HTML, as content or as a quoted attribute.
std::string xml_text(std::string_view text);

// A quoted field that no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);

// Inline code, safe in a table. Forges make no link, mention or emoji of what is in code.
std::string markdown_code(std::string_view text);

}  // namespace gpuharness
