#include "harness/report/escapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/common/text.hpp"
#include "harness/results/json.hpp"

namespace gpuharness {

std::string legible(std::string_view text) {
  const auto is_plain = [](unsigned char byte) { return byte >= ' ' && byte <= '~'; };
  if (std::ranges::all_of(text, is_plain)) return std::string{text};
  // The JSON writer mends UTF-8. XML also forbids U+FFFE and U+FFFF.
  auto mended = Json::parse(json_text(printable(text), -1)).get<std::string>();
  for (const char* forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = 0; (at = mended.find(forbidden, at)) != std::string::npos;) {
      mended[at + 2] = '\xbd';
    }
  }
  return mended;
}

std::string csv_text(std::string_view text) {
  if (text.empty()) return "";
  const std::string shown = legible(text);
  std::string field = trim(shown).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char letter : shown) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string markdown_code(std::string_view text) {
  const std::string shown = legible(trim(text));
  if (shown.empty()) return "";
  // Renderers disagree on these between backticks, above all in tables.
  if (shown.find_first_of("`|\\<>&[") == std::string::npos) return '`' + shown + '`';
  std::string code = "<code>";
  for (const char letter : shown) {
    if (std::ispunct(static_cast<unsigned char>(letter)) == 0) {
      code += letter;
    } else {
      code += fmt::format("&#{};", int{letter});
    }
    if (letter == '@') code += "<wbr>";  // addresses are linked even when spelled in entities
  }
  return code + "</code>";
}

}  // namespace gpuharness
