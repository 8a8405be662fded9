plugins: [build/libmatmul.so]
benchmarks:
  - &awkward
    op: matmul/f32
    params: {m: [1, 33], n: [1, 70], k: [1, 129]}
    zip: [m, n, k]
    timing: false
  - {<<: *awkward, op: matmul/f16}
  - {op: matmul/f32, params: {m: 64, n: 64, k: 64}}
  - {op: matmul/f16, params: {m: 64, n: 64, k: 64}}
  - {op: matmul/f32, when: cuda, params: {m: 1024, n: 1024, k: 512}}
  - {op: matmul/f16, when: cuda, params: {m: 1024, n: 1024, k: 512}}
