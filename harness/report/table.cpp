#include "harness/report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t deepest_note = 32;

// In code points.
std::size_t width_of(const std::string& text) {
  const auto starts_a_letter = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(printable(text), starts_a_letter));
}

void write_note(std::ostream& out, const std::vector<std::string>& items, std::size_t indent,
                bool colour) {
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (!lines.empty()) lines.back() += ",";
    if (lines.empty() || indent + width_of(lines.back()) + width_of(item) + 2 > page_width) {
      lines.push_back(item);
    } else {
      lines.back() += " " + item;
    }
  }
  for (const std::string& line : lines) {
    out << std::string(indent, ' ') << styled(line, Style::dim, colour) << '\n';
  }
}

}  // namespace

std::string styled(const std::string& text, Style style, bool colour) {
  constexpr std::array codes{"", "1", "2", "32", "1;31"};
  if (!colour || style == Style::plain || text.empty()) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)),
                     printable(text));
}

Table::Table(const std::vector<std::string>& headings, std::size_t left_aligned)
    : rows_(1), left_aligned_{left_aligned} {
  for (const std::string& heading : headings) rows_[0].cells.push_back({heading, Style::dim});
}

void Table::add_row(std::vector<Cell> cells) {
  cells.resize(rows_[0].cells.size());
  rows_.push_back({std::move(cells), {}});
}

void Table::add_note(std::vector<std::string> items) {
  rows_.back().notes.push_back(std::move(items));
}

std::vector<std::size_t> Table::column_widths() const {
  std::vector<std::size_t> widths(rows_[0].cells.size());
  std::size_t used = gap;
  for (std::size_t column = widths.size(); column-- > 0;) {
    bool has_text = column == 0;
    for (const Row& row : rows_) {
      const std::size_t width = width_of(row.cells[column].text);
      const bool is_heading = &row == rows_.data();
      has_text = has_text || (width > 0 && !is_heading);
      if (column > 0 || is_heading || used + width <= page_width) {
        widths[column] = std::max(widths[column], width);
      }
    }
    if (!has_text) widths[column] = 0;
    if (has_text) used += widths[column] + gap;
  }
  return widths;
}

void Table::write_row(std::ostream& out, Row row, const std::vector<std::size_t>& widths,
                      bool colour) const {
  if (Cell& first = row.cells[0]; width_of(first.text) > widths[0]) {
    out << std::string(gap, ' ') << styled(std::exchange(first.text, ""), first.style, colour)
        << '\n';
  }
  std::string line;
  for (std::size_t column = 0; column < widths.size(); ++column) {
    if (widths[column] == 0) continue;
    const Cell& cell = row.cells[column];
    const std::string padding(widths[column] - width_of(cell.text), ' ');
    const std::string text = styled(cell.text, cell.style, colour);
    line.append(gap, ' ').append(column < left_aligned_ ? text + padding : padding + text);
  }
  out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  for (const auto& note : row.notes)
    write_note(out, note, std::min(widths[0] + 3 * gap, deepest_note), colour);
}

void Table::write(std::ostream& out, bool colour) const {
  const std::vector<std::size_t> widths = column_widths();
  for (const Row& row : rows_) write_row(out, row, widths, colour);
}

}  // namespace gpuharness
