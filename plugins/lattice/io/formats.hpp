// The header parsers. Each has an is_* function that recognises its format from the start of a
// file.
#pragma once

#include <string_view>

#include "plugins/lattice/io/binary_file.hpp"

namespace lattice {

// The is_* functions may read this many bytes.
inline constexpr std::uint64_t min_start_bytes = 16;

// For a plaquette that is stored as a double. HiRep warns at 1e-12, and this leaves room for
// another order of summation on a large lattice.
inline constexpr double binary_plaquette_tolerance = 1e-10;

bool is_nersc(std::string_view start);
GaugeFile read_nersc_header(BinaryFile& file);

bool is_milc(std::string_view start);
GaugeFile read_milc_header(BinaryFile& file);

// ILDG and SciDAC.
bool is_lime(std::string_view start);
GaugeFile read_ildg_header(BinaryFile& file, const GivenShape& given);

// These two formats have no magic number, so they are recognised by plausible first numbers.
bool is_hirep(std::string_view start);
GaugeFile read_hirep_header(BinaryFile& file);

bool is_openqcd(std::string_view start);
GaugeFile read_openqcd_header(BinaryFile& file);

}  // namespace lattice
