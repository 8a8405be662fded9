#include "plugins/lattice/io/lime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plugins/lattice/io/formats.hpp"

namespace lattice {
namespace {

constexpr std::string_view lime_magic = "\x45\x67\x89\xab";
constexpr std::uint64_t record_header_bytes = 144;
constexpr std::uint64_t max_xml_bytes = 1 << 20;

// The name in a start tag, without its namespace and attributes. An end tag has none.
std::string_view element_name(std::string_view tag) {
  const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n>/"));
  return name.substr(name.find(':') + 1);
}

}  // namespace

bool is_lime(std::string_view start) { return start.starts_with(lime_magic); }

LimeRecords list_records(BinaryFile& file) {
  std::optional<LimeRecord> links;
  std::map<std::string, LimeRecord> others;
  for (std::uint64_t at = 0; at < file.size();) {
    const std::string header =
        file.read(at, std::min(record_header_bytes, file.size() - at), "a record's header");
    if (!lime_magic.starts_with(header.substr(0, lime_magic.size()))) {
      if (links) break;
      file.refuse(fmt::format("is damaged: no record starts at byte {}", at));
    }
    const bool has_all = links && others.contains(checksum_record);
    if (has_all && header.size() < record_header_bytes) break;
    file.require_bytes(at, record_header_bytes, "a record's header");

    const std::string type{trimmed(header.substr(16, header.find('\0', 16) - 16))};
    const LimeRecord record{at + record_header_bytes,
                            load<std::uint64_t>(&header[8], ByteOrder::big)};
    const bool is_links = type == "ildg-binary-data" || type == "scidac-binary-data";
    if (is_links && links) file.refuse("holds more than one field. Save the gauge field by itself");
    if (has_all && record.length > file.size() - record.offset) break;
    file.require_bytes(record.offset, record.length, "the record " + type);
    if (is_links) {
      links = record;
    } else {
      others.emplace(type, record);
    }
    at = record.offset + (record.length + 7) / 8 * 8;
  }
  if (!links) {
    file.refuse(
        "has no ildg-binary-data or scidac-binary-data record: it is cut short, or is not a gauge "
        "configuration");
  }
  return {*links, std::move(others)};
}

XmlRecord::XmlRecord(BinaryFile& file, const LimeRecords& records, const std::string& type) {
  if (const auto found = records.others.find(type); found != records.others.end()) {
    xml_ = file.read(found->second.offset, std::min(found->second.length, max_xml_bytes), type);
  }
}

std::string_view XmlRecord::text(std::string_view name) const {
  constexpr auto none = std::string_view::npos;
  const std::string_view xml = xml_;
  for (std::size_t at = xml.find('<'); at != none; at = xml.find('<', at)) {
    if (xml.substr(at).starts_with("<!--")) {
      at = xml.find("-->", at);
      continue;
    }
    ++at;
    const std::string_view tag_and_text = xml.substr(at, xml.find('<', at) - at);
    const std::size_t tag_end = tag_and_text.find('>');
    if (tag_end != none && element_name(tag_and_text) == name) {
      return trimmed(tag_and_text.substr(tag_end + 1));
    }
  }
  return {};
}

}  // namespace lattice
