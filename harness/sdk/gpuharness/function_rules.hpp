// The error rule of each function of one real argument. The ulps and the errors of the intrinsics
// are those of the appendix "Mathematical Functions" of the CUDA C++ Programming Guide.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gh::rules {

// How f behaves around its argument. An argument that is off by e moves the result by at most
// slope * e + curvature * e^2, as long as e is at most a quarter of the radius.
struct Shape {
  double slope;      // |f'|
  double curvature;  // |f''|, or a bound on it
  double radius;
};

// z is f(x).
struct Function {
  double (*value)(double x);
  Shape (*shape)(double x, double z);
  double float_ulps;  // from the correctly rounded result
  double double_ulps;
  double (*fast_error)(double x, double z) = nullptr;  // what the intrinsic may lose besides
};

inline constexpr double float_ulp = 0x1p-23;  // as a share of the result, at most
inline constexpr double ln2 = std::numbers::ln2;
inline constexpr double ln10 = std::numbers::ln10;

// Of exp(rate * x). Far to the left it is zero in any precision, whatever the error of x.
inline Shape exponential(double rate, double x, double z) {
  return {rate * z, rate * rate * z, std::max(1.0, -rate * x - 746) / rate};
}

// Of a function whose slope changes as a power of the distance to a singular point.
inline Shape singular(double slope, double power, double distance) {
  return {slope, power * slope / distance, distance};
}

// Of a function that flattens out on both sides, as exp(-rate * |x|) does.
inline Shape flattening(double slope, double rate, double x) {
  const bool is_flat = std::abs(x) > 1000;
  return {slope, rate * slope, is_flat ? std::abs(x) : 2 / rate};
}

inline Shape of_erf(double x) {
  return flattening(2 * std::numbers::inv_sqrtpi * std::exp(-x * x), 2 + 2 * std::abs(x), x);
}

inline Shape of_arcsine(double x) { return singular(1 / std::sqrt(1 - x * x), 1, 1 - std::abs(x)); }

// The guide gives 2^-21.19 up to pi. Beyond that the reduction of the argument loses in proportion.
inline double fast_wave_error(double x, double /*z*/) {
  return 4.2e-7 * std::max(1.0, std::abs(x) / std::numbers::pi);
}

// clang-format off
inline constexpr Function
exp{[](double x) { return std::exp(x); },
    [](double x, double z) { return exponential(1, x, z); }, 2, 1,
    [](double x, double z) { return z == 0 ? 0 : 1.173 * std::abs(x) * float_ulp * z; }},
exp2{[](double x) { return std::exp2(x); },
    [](double x, double z) { return exponential(ln2, x, z); }, 2, 1},
exp10{[](double x) { return std::pow(10.0, x); },
    [](double x, double z) { return exponential(ln10, x, z); }, 2, 1,
    [](double x, double z) { return z == 0 ? 0 : 2.97 * std::abs(x) * float_ulp * z; }},
expm1{[](double x) { return std::expm1(x); },
    [](double x, double z) { return exponential(1, x, z + 1); }, 1, 1},
log{[](double x) { return std::log(x); },
    [](double x, double) { return singular(1 / std::abs(x), 1, std::abs(x)); }, 1, 1,
    [](double, double z) { return 3.6e-7 + 2 * float_ulp * std::abs(z); }},
log2{[](double x) { return std::log2(x); },
    [](double x, double) { return singular(1 / std::abs(ln2 * x), 1, std::abs(x)); }, 1, 1,
    [](double, double z) { return 0x1p-22 + float_ulp * std::abs(z); }},
log10{[](double x) { return std::log10(x); },
    [](double x, double) { return singular(1 / std::abs(ln10 * x), 1, std::abs(x)); }, 2, 1,
    [](double, double z) { return 0x1p-24 + float_ulp * std::abs(z); }},
log1p{[](double x) { return std::log1p(x); },
    [](double x, double) { return singular(1 / std::abs(1 + x), 1, std::abs(1 + x)); }, 1, 1},
sqrt{[](double x) { return std::sqrt(x); },
    [](double x, double z) { return singular(0.5 / z, 0.5, std::abs(x)); }, 1, 0},
rsqrt{[](double x) { return 1 / std::sqrt(x); },
    [](double x, double z) { return singular(0.5 * z / x, 1.5, std::abs(x)); }, 2, 1},
cbrt{[](double x) { return std::cbrt(x); },
    [](double x, double z) { return singular(z / x / 3, 1, std::abs(x)); }, 1, 1},
sin{[](double x) { return std::sin(x); },
    [](double, double z) { return Shape{std::sqrt(1 - z * z) + 2e-8, 1, 1}; }, 2, 2,
    fast_wave_error},
cos{[](double x) { return std::cos(x); },
    [](double, double z) { return Shape{std::sqrt(1 - z * z) + 2e-8, 1, 1}; }, 2, 2,
    fast_wave_error},
tan{[](double x) { return std::tan(x); },
    [](double, double z) { return singular(1 + z * z, 2, 1 / (1 + std::abs(z))); }, 4, 2,
    [](double x, double z) { return 2 * (1 + z * z) * fast_wave_error(x, z); }},
asin{[](double x) { return std::asin(x); },
    [](double x, double) { return of_arcsine(x); }, 2, 2},
acos{[](double x) { return std::acos(x); },
    [](double x, double) { return of_arcsine(x); }, 2, 2},
atan{[](double x) { return std::atan(x); },
    [](double x, double) { return singular(1 / (1 + x * x), 2, std::max(1.0, std::abs(x))); }, 2, 2},
sinh{[](double x) { return std::sinh(x); },
    [](double, double z) { return Shape{std::hypot(1.0, z), 1 + std::abs(z), 1}; }, 3, 2},
cosh{[](double x) { return std::cosh(x); },
    [](double x, double z) { return Shape{std::abs(std::sinh(x)), z, 1}; }, 2, 1},
tanh{[](double x) { return std::tanh(x); },
    [](double x, double z) { return flattening(1 - z * z, 2, x); }, 2, 1,
    [](double, double z) { return 0x1p-11 * std::abs(z); }},
asinh{[](double x) { return std::asinh(x); },
    [](double x, double) { return singular(1 / std::hypot(1.0, x), 1, std::hypot(1.0, x)); }, 3, 3},
acosh{[](double x) { return std::acosh(x); },
    [](double x, double) { return singular(1 / std::sqrt(x * x - 1), 1, std::abs(x - 1)); }, 4, 3},
atanh{[](double x) { return std::atanh(x); },
    [](double x, double) { return singular(1 / std::abs(1 - x * x), 2, std::abs(1 - std::abs(x))); },
    3, 2},
erf{[](double x) { return std::erf(x); },
    [](double x, double) { return of_erf(x); }, 2, 2},
erfc{[](double x) { return std::erfc(x); },
    [](double x, double) { return of_erf(x); }, 4, 5};
// clang-format on

// The functions of two arguments, in ulps of float and of double. Division has room for a product
// with the reciprocal, and for __fdividef.
struct Ulps {
  double of_float;
  double of_double;
};

inline constexpr Ulps divide{2, 1}, pow{4, 2}, atan2{3, 2}, hypot{3, 2};

// __powf is exp2f(y * __log2f(x)).
inline double fast_pow_error(double x, double y, double z) {
  if (z == 0) return 0;
  return std::abs(z * y) * ln2 * (0x1p-22 + 3 * float_ulp * std::abs(std::log2(std::abs(x))));
}

}  // namespace gh::rules
