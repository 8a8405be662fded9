// ILDG: a sequence of LIME records, each a 144-byte header and data padded to 8 bytes.
#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "plugins/lattice/files/formats.hpp"

namespace lattice {
namespace {

constexpr std::uint64_t record_header_bytes = 144;
constexpr std::uint64_t longest_xml = 1 << 20;
constexpr const char* data_type = "ildg-binary-data";

struct Record {
  std::uint64_t offset;
  std::uint64_t length;
};

using Records = std::map<std::string, Record>;

Records list_records(BinaryFile& file) {
  Records records;
  for (std::uint64_t at = 0; at < file.size();) {
    const std::string header = file.read(at, record_header_bytes, "a record's header");
    if (!header.starts_with(lime_magic))
      file.refuse(fmt::format("is damaged: no record starts at byte {}", at));
    const std::string type = header.substr(16, header.find('\0', 16) - 16);
    const Record record{
        at + record_header_bytes,
        boost::endian::load_big_u64(reinterpret_cast<const unsigned char*>(&header[8]))};
    file.demand(record.offset, record.length, "the record " + type);
    if (!records.emplace(type, record).second && type == data_type) {
      file.refuse("holds more than one configuration");
    }
    at = record.offset + (record.length + 7) / 8 * 8;
  }
  return records;
}

class XmlRecord {
 public:
  XmlRecord(BinaryFile& file, const Records::value_type& record)
      : file_{file}, type_{record.first} {
    const auto [offset, length] = record.second;
    const std::string text = file.read(offset, std::min(length, longest_xml), type_);
    const pugi::xml_parse_result parsed = document_.load_string(text.c_str());
    if (!parsed)
      file.refuse(fmt::format("its record {} is damaged: {}", type_, parsed.description()));
  }

  // Empty if there is no such element.
  [[nodiscard]] std::string text(const char* name) const {
    const std::string query = fmt::format("//*[local-name()='{}']", name);
    return std::string{
        BinaryFile::trimmed(document_.select_node(query.c_str()).node().child_value())};
  }

  template <class T>
  [[nodiscard]] T number(const char* name, int base = 10) const {
    return file_.number<T>(text(name), fmt::format("<{}> in {}", name, type_), base);
  }

 private:
  const BinaryFile& file_;
  std::string type_;
  pugi::xml_document document_;
};

void read_format(const BinaryFile& file, const XmlRecord& format, GaugeFile& header) {
  const std::string field = format.text("field");
  if (!field.empty()) {
    header.colors = field.size() > 2 ? field[2] - '0' : 0;
    if (field != fmt::format("su{}gauge", header.colors) || header.colors < 2 ||
        header.colors > most_file_colors) {
      file.refuse(fmt::format(R"(its field "{}" is none of su2gauge to su{}gauge)", field,
                              most_file_colors));
    }
  }
  const int precision = format.number<int>("precision");
  if (precision != 32 && precision != 64)
    file.refuse(fmt::format("its precision {} is not 32 or 64", precision));
  header.real_bytes = precision / 8;
  header.extents = {format.number<std::int64_t>("lx"), format.number<std::int64_t>("ly"),
                    format.number<std::int64_t>("lz"), format.number<std::int64_t>("lt")};
}

// For a file without an ildg-format record.
Coordinates other_extents(BinaryFile& file, const Records& records,
                          const std::optional<Coordinates>& given) {
  if (const auto scidac = records.find("scidac-private-file-xml"); scidac != records.end()) {
    Coordinates extents{};
    std::istringstream words{XmlRecord{file, *scidac}.text("dims")};
    if (words >> extents[0] >> extents[1] >> extents[2] >> extents[3]) return extents;
  }
  if (!given) file.refuse(R"(does not state its lattice's size. Give it in "dims")");
  return *given;
}

}  // namespace

GaugeFile read_ildg_header(BinaryFile& file, const std::optional<Coordinates>& extents) {
  const Records records = list_records(file);
  const auto data = records.find(data_type);
  if (data == records.end()) {
    file.refuse(
        fmt::format("has no {} record: it is cut short, or is no gauge configuration", data_type));
  }
  GaugeFile header;
  header.path = file.path();
  header.data_offset = data->second.offset;

  const auto format = records.find("ildg-format");
  if (format != records.end()) {
    read_format(file, XmlRecord{file, *format}, header);
  } else {
    header.extents = other_extents(file, records, extents);
  }
  file.check_extents(header.extents);
  if (format == records.end() && data->second.length < header.data_bytes()) header.real_bytes = 4;
  file.check_data_length(header, data->second.length);

  if (const auto checksum = records.find("scidac-checksum"); checksum != records.end()) {
    const XmlRecord sums{file, *checksum};
    header.scidac_checksum = {sums.number<std::uint32_t>("suma", 16),
                              sums.number<std::uint32_t>("sumb", 16)};
  }
  return header;
}

}  // namespace lattice
