// The lines, words and numbers of a mesh file's text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "references/cert/scene.hpp"

namespace cert {

using Words = std::vector<std::string_view>;

Words words_of(std::string_view text);

// Correctly rounded. Empty unless the whole word is a number that is finite as a float.
std::optional<double> real_of(std::string_view word);
std::optional<std::int64_t> integer_of(std::string_view word);

// Like `real_of`, but throws if the word is not such a number.
double coordinate_of(std::string_view word, std::size_t line);

// The three numbers after the keyword, as floats. A weight or a colour is left out.
references::cert::Vector position_of(const Words& words, std::size_t line);

// Refuses bytes that are not ASCII or UTF-8.
void require_plain_text(std::string_view bytes);

// Iterates over the non-empty lines, in lower case and without comments. A line that ends in a
// backslash continues on the next one.
class Lines {
 public:
  explicit Lines(std::string_view text);

  // Returns false at the end. Invalidates the previous line's words.
  bool next();

  [[nodiscard]] const Words& words() const { return words_; }
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view take_line();

  std::string_view rest_;
  std::string line_;
  Words words_;
  std::size_t number_ = 0;
};

}  // namespace cert
