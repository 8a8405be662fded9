// ILDG and SciDAC store links in the same way, but describe them in different records. A file may
// have either description, both or none. Each value comes from the first record that has it in a
// readable form.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "plugins/lattice/io/formats.hpp"
#include "plugins/lattice/io/lime.hpp"

namespace lattice {
namespace {

struct Descriptions {
  XmlRecord ildg;
  XmlRecord scidac_file;
  XmlRecord scidac_record;
};

std::optional<Coordinates> four_extents(const std::string& text) {
  Coordinates extents{};
  std::istringstream words{text};
  if (!(words >> extents[0] >> extents[1] >> extents[2] >> extents[3])) return std::nullopt;
  return extents;
}

Coordinates lime_extents(const BinaryFile& file, const Descriptions& stated,
                         const GivenShape& given) {
  const XmlRecord& ildg = stated.ildg;
  for (const std::optional<Coordinates>& extents :
       {four_extents(fmt::format("{} {} {} {}", ildg.text("lx"), ildg.text("ly"), ildg.text("lz"),
                                 ildg.text("lt"))),
        four_extents(std::string{stated.scidac_file.text("dims")}), given.extents}) {
    if (extents) return *extents;
  }
  file.refuse(R"(does not state its lattice's size. Give it in "dims")");
}

// Returns N if a record states it. Throws if the records describe something other than gauge links.
std::optional<int> stated_colors(const BinaryFile& file, const Descriptions& stated) {
  if (const std::string_view field = stated.ildg.text("field"); !field.empty()) {
    if (field.starts_with("su") && field.ends_with("gauge")) {
      if (const auto colors = parsed<int>(field.substr(2, field.size() - 7))) return colors;
    }
    file.refuse(
        fmt::format(R"(its field "{}" is not an SU(N) gauge field, such as su3gauge)", field));
  }
  const XmlRecord& record = stated.scidac_record;
  const std::optional<int> count = parsed<int>(record.text("datacount"));
  if (count && *count != 4 && stated.ildg.text("lx").empty()) {
    file.refuse(fmt::format(R"(is not a gauge field: a site has {} of "{}", and not 4 links)",
                            *count, record.text("datatype")));
  }
  const std::optional<int> colors = parsed<int>(record.text("colors"));
  return count == 4 && colors > 1 ? colors : std::nullopt;
}

std::optional<std::uint64_t> stated_real_bytes(const Descriptions& stated) {
  for (const XmlRecord* record : {&stated.ildg, &stated.scidac_record}) {
    const std::string_view precision = record->text("precision");
    if (precision == "32" || precision == "F") return 4;
    if (precision == "64" || precision == "D") return 8;
  }
  return std::nullopt;
}

// Infers an unknown N or precision from the length. No two combinations have the same length.
void fit_to_length(const BinaryFile& file, std::uint64_t length, std::optional<int> colors,
                   std::optional<std::uint64_t> real_bytes, GaugeFile& header) {
  if (colors && real_bytes) {
    header.colors = *colors;
    header.real_bytes = *real_bytes;
    file.check_data_length(header, length);
    return;
  }
  for (int n = colors.value_or(2); n <= colors.value_or(max_file_colors); ++n) {
    for (std::uint64_t bytes = real_bytes.value_or(4); bytes <= real_bytes.value_or(8);
         bytes *= 2) {
      header.colors = n;
      header.real_bytes = bytes;
      if (header.data_bytes() == length) return;
    }
  }
  file.refuse(fmt::format(
      R"(has {} bytes of links, which fit no SU({}) field of {} sites. Check "dims" and "colors")",
      length, colors ? std::to_string(*colors) : "N", fmt::join(header.extents, "x")));
}

}  // namespace

GaugeFile read_ildg_header(BinaryFile& file, const GivenShape& given) {
  const LimeRecords records = list_records(file);
  if (records.others.contains("scidac-sitelist")) {
    file.refuse("is one part of a field in several files. Save the field as a single file");
  }
  const Descriptions stated{{file, records, "ildg-format"},
                            {file, records, "scidac-private-file-xml"},
                            {file, records, "scidac-private-record-xml"}};
  GaugeFile header;
  header.path = file.path();
  header.data_offset = records.links.offset;
  const std::optional<int> colors = stated_colors(file, stated);
  if (colors) file.check_colors(*colors);
  header.is_n_inferred = !colors;
  if (colors == 3 && stated.ildg.text("rows") == "2") header.form = LinkForm::two_rows;
  header.extents = lime_extents(file, stated, given);
  file.check_extents(header.extents);
  fit_to_length(file, records.links.length, colors ? colors : given.colors,
                stated_real_bytes(stated), header);

  if (records.others.contains(checksum_record)) {
    const XmlRecord sums{file, records, checksum_record};
    const auto sum = [&](const char* name) {
      return file.number<std::uint32_t>(sums.text(name),
                                        fmt::format("<{}> in {}", name, checksum_record), 16);
    };
    header.scidac_checksum = {sum("suma"), sum("sumb")};
  }
  return header;
}

}  // namespace lattice
