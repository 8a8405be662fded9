plugins: [build/libaxpy.so]
benchmarks:
  - op: axpy/axpy
    params: {n: [0, 1, 257]}
    timing: false
  - op: axpy/axpy
    params: {n: 2^20}
  - op: axpy/axpy
    when: cuda
    params: {n: 2^24}
