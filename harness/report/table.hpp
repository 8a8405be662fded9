// Aligned columns of text for a terminal or a pipe.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

namespace gpuharness {

enum class Style : std::uint8_t { plain, bold, dim, good, bad };

inline constexpr std::size_t page_width = 120;

// Control characters in the text are spelled out; the style applies only with `colour`.
std::string styled(const std::string& text, Style style, bool colour);

class Table {
 public:
  struct Cell {
    std::string text;
    Style style = Style::plain;
  };

  // The first `left_aligned` columns hold words, the others figures.
  Table(const std::vector<std::string>& headings, std::size_t left_aligned);

  void add_row(std::vector<Cell> cells);

  // Small print under the last row, from the second column on, wrapped between the items.
  void add_note(std::vector<std::string> items);

  // A column without any text is left out. A first cell that would push the table past the page's
  // width gets a line of its own.
  void write(std::ostream& out, bool colour) const;

 private:
  struct Row {
    std::vector<Cell> cells;
    std::vector<std::vector<std::string>> notes;
  };

  [[nodiscard]] std::vector<std::size_t> column_widths() const;
  void write_row(std::ostream& out, Row row, const std::vector<std::size_t>& widths,
                 bool colour) const;

  std::vector<Row> rows_;  // the headings first
  std::size_t left_aligned_;
};

}  // namespace gpuharness
