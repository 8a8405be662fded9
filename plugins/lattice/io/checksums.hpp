// The checksums of NERSC, MILC and SciDAC.
#pragma once

#include <string>

#include "plugins/lattice/io/binary_file.hpp"

namespace lattice {

// Throws if the data do not match a checksum in the header. Returns their byte order: where the
// header leaves it open, this is the order in which the checksum matches.
ByteOrder verify_checksums(const BinaryFile& file, const GaugeFile& header,
                           const std::string& data);

}  // namespace lattice
