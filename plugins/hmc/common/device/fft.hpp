// The host variant's Fourier transform of one line, in float. It is Stockham's: each pass splits
// off one factor of the length and moves between two buffers, so the result needs no reordering.
#pragma once

#include <complex>
#include <vector>

namespace hmc {

class LineFft {
 public:
  using Line = std::vector<std::complex<float>>;

  LineFft(unsigned length, bool is_inverse);

  // Unnormalised. Both have the transform's length, and may exchange their storage.
  void operator()(Line& line, Line& scratch) const;

 private:
  Line roots_;  // the powers of exp(-2 pi i / length), or of its conjugate for the inverse
  std::vector<unsigned> radices_;
};

}  // namespace hmc
