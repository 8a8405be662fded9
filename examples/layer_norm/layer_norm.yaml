plugins: [build/liblayer_norm.so]
benchmarks:
  - &awkward
    op: layer_norm/f32
    params: {m: 5, n: [1, 2, 33, 1001]}
    timing: false
  - {<<: *awkward, op: layer_norm/f16}
  - {op: layer_norm/f32, params: {m: 16, n: 1024}}
  - {op: layer_norm/f16, params: {m: 16, n: 1024}}
  - {op: layer_norm/f32, when: cuda, params: {m: 4096, n: 4096}}
  - {op: layer_norm/f16, when: cuda, params: {m: 4096, n: 4096}}
