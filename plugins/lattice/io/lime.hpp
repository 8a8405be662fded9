// LIME, the container of ILDG and SciDAC: records of a 144-byte header and data padded to 8 bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "plugins/lattice/io/binary_file.hpp"

namespace lattice {

inline constexpr const char* checksum_record = "scidac-checksum";

struct LimeRecord {
  std::uint64_t offset;
  std::uint64_t length;
};

struct LimeRecords {
  LimeRecord links;
  std::map<std::string, LimeRecord> others;  // by type
};

// Refuses a file that has not exactly one record of links. What follows the links and their
// checksum may be damaged.
LimeRecords list_records(BinaryFile& file);

// The few values that we need from a record of XML. Writers print these records by hand and not
// always well formed, so each element is searched for by itself: a flaw elsewhere has no effect.
class XmlRecord {
 public:
  // A record that the file lacks has no elements.
  XmlRecord(BinaryFile& file, const LimeRecords& records, const std::string& type);

  // Empty if there is no such element.
  [[nodiscard]] std::string_view text(std::string_view name) const;

 private:
  std::string xml_;
};

}  // namespace lattice
