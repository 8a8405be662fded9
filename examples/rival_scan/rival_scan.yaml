plugins: [build/librival_scan.so]
benchmarks:
  - op: scan/exclusive_sum
    params: {dtype: i32, n: [0, 1, 4097], init: -7, in_place: [false, true]}
    timing: false
  - op: scan/exclusive_sum
    params: {dtype: i32, n: 2^20}
  - op: scan/exclusive_sum
    when: cuda
    variants: [two_pass, cub, tuned]
    params: {dtype: i32, n: 2^24}
