// Reads and verifies the links of a gauge configuration.
#pragma once

#include "plugins/lattice/io/gauge_file.hpp"
#include "references/lattice/observables.hpp"

namespace lattice {

// Reads the data, and checks them against every checksum, plaquette and trace in the header. If the
// header has no checksum or plaquette, or does not state N, the links must be unitary. Throws
// gh::BadInput.
references::lattice::Links read_links(const GaugeFile& header);

}  // namespace lattice
