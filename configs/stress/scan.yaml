benchmarks:
  - &sweep
    op: scan/exclusive_sum
    when: cuda
    variants: [cub, tuned]
    params:
      dtype: [i32, i64, f32, f64]
      n: [2^10, 2^11, 2^12, 2^13, 2^14, 2^15, 2^16, 2^17, 2^18, 2^19, 2^20,
          2^21, 2^22, 2^23, 2^24, 2^25, 2^26, 2^27, 2^28, 2^29, 2^30]
    require: {variant: tuned, gpu: "*H100*HBM3*", speedup_over: cub, at_least: 0.98}
  - {<<: *sweep, op: scan/inclusive_sum}
  - {<<: *sweep, op: scan/reduce}

  # Around the tuned kernels' thresholds and the 1,584 tiles that an H100 holds; the original's
  # third level; its driver's size; a prime. Repeats give a race more chances to show.
  - &boundaries
    op: scan/exclusive_sum
    timing: false
    repeat: 10
    params:
      dtype: [i32, f32, f64]
      distribution: [uniform, differences, differences]
      n: [2^20-1, 2^20+1, 2^21-1, 2^21+1, 3_244_031, 3_244_033, 6_488_063, 6_488_065, 10_485_761,
          20_000_000, 33_554_467]
    zip: [dtype, distribution]
  - {<<: *boundaries, op: scan/reduce}

  # Beyond 32-bit indices.
  - op: scan/exclusive_sum
    when: cuda
    timing: false
    params: {dtype: i32, n: [2^31+1, 2^32+1]}
  - op: scan/inclusive_sum
    when: cuda
    timing: false
    params: {dtype: f32, n: 2^32+1, distribution: differences}
  - op: scan/reduce
    when: cuda
    timing: false
    params: {dtype: i32, n: 2^32+1}
