benchmarks:
  - op: axpy/axpy
    params: {n: [0, 1, 257]}
    timing: false
  - op: axpy/axpy
    params: {n: [2^12, 2^20]}
