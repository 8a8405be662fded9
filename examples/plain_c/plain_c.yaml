plugins: [build/libplain_c.so]
benchmarks:
  - op: plain_c/square
    variants: [loop]   # named, so that this host variant runs on a machine with a GPU too
    params: {n: [1, 2^16]}
