// NERSC: lines of KEY = value between BEGIN_HEADER and END_HEADER, then the links.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "plugins/lattice/io/formats.hpp"

namespace lattice {
namespace {

constexpr std::uint64_t max_header_bytes = 1 << 16;

// These are the tolerances of the NERSC reader in the Grid library.
constexpr double nersc_plaquette_tolerance = 1e-5;
constexpr double link_trace_tolerance = 1e-6;

using Entries = std::map<std::string, std::string>;

// Also sets the header's data offset, which is just after the END_HEADER line.
Entries read_entries(BinaryFile& file, GaugeFile& header) {
  const std::string text = file.read(0, std::min(file.size(), max_header_bytes), "its header");
  Entries entries;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const std::string_view line = trimmed(std::string_view{text}.substr(start, end - start));
    if (line == "END_HEADER") {
      header.data_offset = end + 1;
      return entries;
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    entries[std::string{trimmed(line.substr(0, equals))}] = trimmed(line.substr(equals + 1));
  }
  file.refuse("is cut short or damaged: its header has no END_HEADER");
}

void read_data_type(const BinaryFile& file, const std::string& type, GaugeFile& header) {
  if (type == "4D_SU3_GAUGE") {
    header.form = LinkForm::two_rows;
    return;
  }
  for (header.colors = 2; header.colors <= max_file_colors; ++header.colors) {
    if (type == fmt::format("4D_SU{0}_GAUGE_{0}x{0}", header.colors)) return;
  }
  file.refuse(fmt::format(
      R"(its DATATYPE "{}" is not 4D_SU3_GAUGE, or 4D_SUN_GAUGE_NxN with N from 2 to {})", type,
      max_file_colors));
}

// Programs disagree on the byte order of a bare IEEE32 or IEEE64.
void read_number_format(const BinaryFile& file, const std::string& name, GaugeFile& header) {
  const std::map<std::string, ByteOrder> orders{
      {"BIG", ByteOrder::big}, {"LITTLE", ByteOrder::little}, {"", ByteOrder::from_checksum}};
  const bool is_ieee = name.starts_with("IEEE32") || name.starts_with("IEEE64");
  if (!is_ieee || !orders.contains(name.substr(6))) {
    file.refuse(fmt::format(
        R"(its FLOATING_POINT "{}" is not IEEE32 or IEEE64, with BIG or LITTLE)", name));
  }
  header.real_bytes = name.starts_with("IEEE32") ? 4 : 8;
  header.byte_order = orders.at(name.substr(6));
}

}  // namespace

bool is_nersc(std::string_view start) { return trimmed(start).starts_with("BEGIN_HEADER"); }

GaugeFile read_nersc_header(BinaryFile& file) {
  GaugeFile header;
  header.path = file.path();
  Entries entries = read_entries(file, header);
  const auto required = [&](const std::string& key) -> const std::string& {
    if (!entries.contains(key)) file.refuse("its header has no " + key);
    return entries[key];
  };

  for (std::size_t axis = 0; axis < header.extents.size(); ++axis) {
    const std::string key = fmt::format("DIMENSION_{}", axis + 1);
    header.extents[axis] = file.number<std::int64_t>(required(key), key);
  }
  file.check_extents(header.extents);

  read_data_type(file, required("DATATYPE"), header);
  entries.try_emplace("FLOATING_POINT", "IEEE32BIG");
  read_number_format(file, entries["FLOATING_POINT"], header);

  if (entries.contains("CHECKSUM")) {
    header.nersc_checksum = file.number<std::uint32_t>(entries["CHECKSUM"], "CHECKSUM", 16);
  }
  const auto stored_value = [&](const char* key, double tolerance) -> std::optional<StoredValue> {
    if (!entries.contains(key)) return std::nullopt;
    return StoredValue{file.number<double>(entries[key], key), tolerance};
  };
  header.plaquette = stored_value("PLAQUETTE", nersc_plaquette_tolerance);
  header.link_trace = stored_value("LINK_TRACE", link_trace_tolerance);
  file.check_data_length(header, file.size() - header.data_offset);
  return header;
}

}  // namespace lattice
