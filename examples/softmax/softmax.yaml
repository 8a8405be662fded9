plugins: [build/libsoftmax.so]
benchmarks:
  - &awkward
    op: softmax/f32
    params: {m: 5, n: [1, 2, 33, 1001]}
    timing: false
  - {<<: *awkward, op: softmax/bf16}
  - {op: softmax/f32, params: {m: 16, n: 1024}}
  - {op: softmax/bf16, params: {m: 16, n: 1024}}
  - {op: softmax/f32, when: cuda, params: {m: 4096, n: 4096}}
  - {op: softmax/bf16, when: cuda, params: {m: 4096, n: 4096}}
