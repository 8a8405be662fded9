#include "plugins/lattice/io/gauge_file.hpp"

#include <algorithm>

#include "gpuharness/lfs.hpp"
#include "plugins/lattice/io/formats.hpp"

namespace lattice {

std::uint64_t GaugeFile::link_bytes() const {
  if (form == LinkForm::quaternion) return 4 * real_bytes;
  const int rows = form == LinkForm::two_rows ? 2 : colors;
  return 2 * real_bytes * rows * colors;
}

GaugeFile open_gauge_file(const std::string& path, const GivenShape& given) {
  gh::refuse_lfs_pointer(path, "file");
  BinaryFile file{path};
  if (file.size() == 0) file.refuse("is empty");
  const std::string start = file.read(
      0, std::clamp<std::uint64_t>(file.size(), min_start_bytes, 64), "what would be a header");
  if (is_lime(start)) return read_ildg_header(file, given);
  if (is_nersc(start)) return read_nersc_header(file);
  if (is_milc(start)) return read_milc_header(file);
  if (is_hirep(start)) return read_hirep_header(file);
  if (is_openqcd(start)) return read_openqcd_header(file);
  file.refuse("is not a NERSC, MILC, ILDG, SciDAC, HiRep or openQCD gauge configuration");
}

}  // namespace lattice
