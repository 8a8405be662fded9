plugins: [build/libattention.so]
benchmarks:
  - &awkward
    op: attention/f32
    params: {heads: 2, n: [1, 2, 17]}
    timing: false
  - {<<: *awkward, op: attention/f16}
  - {op: attention/f32, params: {heads: 1, n: 64}}
  - {op: attention/f16, params: {heads: 1, n: 64}}
  - {op: attention/f32, when: cuda, params: {heads: 8, n: 1024}}
  - {op: attention/f16, when: cuda, params: {heads: 8, n: 1024}}
