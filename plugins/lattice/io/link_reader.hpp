// The links of a gauge configuration, verified.
#pragma once

#include "plugins/lattice/io/gauge_file.hpp"
#include "references/lattice/observables.hpp"

namespace lattice {

// Reads the data, and holds them to every checksum and figure that the header stores. Where it
// stores none, or does not state N, the links must be unitary. Throws gh::BadInput.
references::lattice::Links read_links(const GaugeFile& header);

}  // namespace lattice
