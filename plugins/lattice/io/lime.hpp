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

// Throws unless the file has exactly one record of links. Damage after the links and their checksum
// is ignored.
LimeRecords list_records(BinaryFile& file);

// Reads single values from an XML record. Programs print these records without an XML library, and
// not always well formed. So each element is searched for separately, and a flaw elsewhere has no
// effect.
class XmlRecord {
 public:
  // If the file has no such record, every element is missing.
  XmlRecord(BinaryFile& file, const LimeRecords& records, const std::string& type);

  // Empty if there is no such element.
  [[nodiscard]] std::string_view text(std::string_view name) const;

 private:
  std::string xml_;
};

}  // namespace lattice
