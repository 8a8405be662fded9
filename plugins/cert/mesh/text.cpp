#include "plugins/cert/mesh/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <span>
#include <sstream>
#include <utility>
#include <vector>

namespace cert {
namespace {

using Words = std::vector<std::string>;

// Calls visit(words, line number) for each line that has words, in lower case and without comments.
template <class Visit>
void for_each_statement(std::string_view text, const Visit& visit) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  Words words;
  std::istringstream stream;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string line{text.substr(0, text.find_first_of("\r\n"))};
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    for (char& letter : line) letter = static_cast<char>(std::tolower(letter & 0xff));
    stream.clear();
    stream.str(line.substr(0, line.find('#')));
    for (std::string word; stream >> word;) words.push_back(word);
    if (!words.empty() && words.back() == "\\" && !text.empty()) {  // the statement goes on
      words.pop_back();
    } else if (!words.empty()) {
      visit(words, number);
      words.clear();
    }
  }
}

// The three numbers after the keyword, each in one spelling. A weight or a colour is left out.
std::string coordinates(const Words& words, std::size_t line) {
  if (words.size() < 4) {
    throw BadMesh{
        fmt::format("is cut short or damaged: the vertex on line {} lacks a coordinate", line)};
  }
  std::string spelled;
  for (const std::string& word : std::span{words}.subspan(1, 3)) {
    const char* const last = word.data() + word.size();
    double value = 0;
    const auto [end, error] = std::from_chars(&word[word[0] == '+' ? 1 : 0], last, value);
    if (error != std::errc{} || end != last || !std::isfinite(static_cast<float>(value))) {
      throw BadMesh{fmt::format(
          R"(has the coordinate "{}" on line {}, which is not a finite number such as -1.5e-3)",
          word, line)};
    }
    spelled += fmt::format(" {:.8e}", static_cast<float>(value) + 0.0F);
  }
  return spelled;
}

// Holds an STL's lines to the order facet, three vertices, endfacet.
class Facet {
 public:
  void follow(const std::string& keyword, std::size_t line) {
    if ((keyword == "facet" || keyword == "endsolid") && is_open_) {
      throw BadMesh{fmt::format("is cut short within the facet before line {}", line)};
    }
    if (keyword == "vertex" && !is_open_) {
      throw BadMesh{fmt::format("has a vertex outside any facet, on line {}", line)};
    }
    if (keyword == "endfacet" && std::exchange(corners_, 0) != 3) {
      throw BadMesh{fmt::format("has a facet without three vertices, ending on line {}", line)};
    }
    if (keyword == "vertex") ++corners_;
    if (keyword == "facet" || keyword == "endfacet") is_open_ = keyword == "facet";
  }

 private:
  bool is_open_ = false;
  std::size_t corners_ = 0;
};

}  // namespace

// Several solids become one.
TidyMesh tidy_stl(std::string_view text) {
  TidyMesh tidy{"solid body\n", 0};
  bool is_open = false;
  Facet facet;
  for_each_statement(text, [&](const Words& words, std::size_t line) {
    const std::string& keyword = words[0];
    facet.follow(keyword, line);
    if (keyword == "vertex") {
      tidy.bytes += "vertex" + coordinates(words, line) + "\n";
      ++tidy.vertices;
    } else if (keyword == "facet") {
      tidy.bytes += "facet normal 0 0 0\n";
    } else if (keyword == "solid" && is_open) {
      throw BadMesh{fmt::format(R"(is cut short: no "endsolid" comes before line {})", line)};
    }
    if (keyword == "solid" || keyword == "facet") is_open = true;
    if (keyword == "endsolid") is_open = false;
  });
  if (is_open) throw BadMesh{R"(is cut short: it ends without "endsolid". Export it again)"};
  tidy.bytes += "endsolid body\n";
  return tidy;
}

// Only positions and faces are kept, so no other file is opened. Each vertex is also made a point,
// since Assimp drops those that nothing uses.
TidyMesh tidy_obj(std::string_view text) {
  TidyMesh tidy{"", 0};
  bool has_faces = false;
  for_each_statement(text, [&](const Words& words, std::size_t line) {
    if (words[0] == "v") {
      tidy.bytes += "v" + coordinates(words, line) + "\np -1\n";
      ++tidy.vertices;
    } else if (words[0] == "f") {
      if (words.size() < 4) {
        throw BadMesh{
            fmt::format("is cut short or damaged: the face on line {} lacks a corner", line)};
      }
      for (const std::string& word : words) tidy.bytes += word.substr(0, word.find('/')) + " ";
      tidy.bytes.back() = '\n';
      has_faces = true;
    }
  });
  if (tidy.vertices > 0 && !has_faces) {
    throw BadMesh{"has vertices but no face, so it may be cut short. Export it again, with faces"};
  }
  return tidy;
}

}  // namespace cert
