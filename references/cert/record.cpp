// Computes the debug record by multiplying polynomials in s. The kernels use expanded coefficients
// instead, so the two share no formula.
#include "references/cert/record.hpp"

namespace references::cert {
namespace {

struct Sum {
  Sum(double term = 0) : value{term}, magnitude{std::abs(term)} {}
  Sum(double total, double size) : value{total}, magnitude{size} {}
  double value;
  double magnitude;
};

Sum operator+(Sum a, Sum b) { return {a.value + b.value, a.magnitude + b.magnitude}; }
Sum operator*(Sum a, Sum b) { return {a.value * b.value, a.magnitude * b.magnitude}; }

// No product here has a degree above three.
struct Polynomial {
  Polynomial(Sum c0 = {}, Sum c1 = {}, Sum c2 = {}) : c{c0, c1, c2, Sum{}} {}
  std::array<Sum, 4> c;
};

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (std::size_t i = 0; i < 4; ++i) a.c[i] = a.c[i] + b.c[i];
  return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial product;
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; i + j < 4; ++j) product.c[i + j] = product.c[i + j] + a.c[i] * b.c[j];
  }
  return product;
}

using Sums = std::array<Sum, 3>;

Sum row_times(const Vector& row, const Sums& v) {
  return row[0] * v[0] + row[1] * v[1] + row[2] * v[2];
}

Sums rotated(const Matrix& m, const Sums& v) {
  return {row_times(m[0], v), row_times(m[1], v), row_times(m[2], v)};
}

}  // namespace

// A product of a matrix and a vector rounds each term three times, and one of two matrices and a
// vector six times. A factor gamma^2 adds two roundings.
std::vector<Field> debug_record(const Motion& motion, const Vector& vertex, const Face& face) {
  std::vector<Field> record;
  const auto write = [&](const Polynomial& p, std::size_t count, int roundings) {
    for (std::size_t i = 0; i < count; ++i) {
      record.push_back({p.c[i].value, p.c[i].magnitude, roundings});
    }
  };

  const double gamma = motion.gamma;
  const Polynomial w{1, 0, gamma * gamma};
  const Polynomial cosine{1, 0, -gamma * gamma};  // multiplied by w, as the sines are
  const Polynomial sine{0, 2 * gamma};
  const Polynomial minus_sine{0, -2 * gamma};
  const std::array<std::array<Polynomial, 3>, 3> turn{
      {{w, {}, {}}, {Polynomial{}, cosine, minus_sine}, {Polynomial{}, sine, cosine}}};

  std::array<Polynomial, 3> path;    // w x(s)
  std::array<Polynomial, 3> travel;  // the same without t0
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      Polynomial entry;
      for (std::size_t k = 0; k < 3; ++k) entry = entry + turn[row][k] * Sum{motion.rv[k][column]};
      write(entry, 3, 2);
      travel[row] = travel[row] + entry * Sum{vertex[column]};
    }
    write(w * Polynomial{motion.t0[row], motion.dt[row]}, 4, 2);
    travel[row] = travel[row] + w * Polynomial{0, motion.dt[row]};
    path[row] = travel[row] + w * Sum{motion.t0[row]};
  }
  for (const Polynomial& coordinate : path) write(coordinate, 4, 3 + 1 + 2);
  write(w, 4, 1);

  for (const double coordinate : vertex) write({coordinate}, 1, 0);
  for (const double component : face.normal) write({component}, 1, 0);
  write({face.offset}, 1, 0);

  const bool is_stored = motion.form == Form::stored;
  const Sums n0{face.normal[0], face.normal[1], face.normal[2]};
  const Sums n = rotated(motion.rv, is_stored ? n0 : rotated(motion.r0, n0));
  for (const Sum& component : n) write(component, 1, 6);
  const Sum offset = is_stored ? face.offset : Sum{face.offset} + motion.dilate;
  write(-1.0 * (is_stored ? offset : offset + row_times(motion.t0, n)), 1, 6 + 3 + 2);

  Polynomial p = w * (-1.0 * offset);
  for (std::size_t row = 0; row < 3; ++row) p = p + (is_stored ? path : travel)[row] * n[row];
  write(p, 4, 6 + 3 + 1 + 3 + 2);  // roundings in n, u, their product, the sum and gamma^2
  return record;
}

}  // namespace references::cert
