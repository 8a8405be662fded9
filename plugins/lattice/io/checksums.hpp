// The checksums of NERSC, MILC and SciDAC.
#pragma once

#include <string>

#include "plugins/lattice/io/binary_file.hpp"

namespace lattice {

// Refuses data that miss a checksum of the header. Returns their byte order, which the checksum
// decides where the header does not.
ByteOrder verify_checksums(const BinaryFile& file, const GaugeFile& header,
                           const std::string& data);

}  // namespace lattice
