benchmarks:
  # Around a warp, the original's tile and spine, and the tuned kernels' tiles and thresholds.
  - &sizes
    op: scan/exclusive_sum
    timing: false
    params:
      dtype: [i32, i64, f32, f64]
      n: [0, 1, 2, 31, 32, 33, 511, 513, 639, 640, 641, 1023, 1024, 1025, 2047, 2049, 4095, 4096,
          4097, 8191, 8193, 32767, 32769, 33791, 33793, 65537, 81921, 131071, 131073]
      init: -3
  - {<<: *sizes, op: scan/inclusive_sum}
  - {<<: *sizes, op: scan/reduce}

  # Misaligned pointers, and in place. 2^21+5 items reach the look-back kernel.
  - &misaligned
    op: scan/exclusive_sum
    timing: false
    params:
      dtype: [i32, f64]
      n: [1000, 20_011, 2^21+5]
      offset: [1, 2, 3, 0]
      output_offset: [1, 0, 2, 3]
    zip: [offset, output_offset]
  - {<<: *misaligned, op: scan/inclusive_sum}
  - op: scan/reduce
    timing: false
    params: {dtype: [i32, f64], n: [1000, 20_011], offset: [1, 2, 3]}
  - &in_place
    op: scan/exclusive_sum
    timing: false
    params: {dtype: [i64, f32], n: [641, 81921, 2^21+5], in_place: true, offset: [0, 1]}
  - {<<: *in_place, op: scan/inclusive_sum}

  # Integers that wrap, and values that look like flags.
  - &extremes
    op: scan/exclusive_sum
    timing: false
    params:
      n: [81921, 2^21+5]
      distribution: constant
      dtype: [i32, i32, i32, i32, i64, i64, f32]
      value: [2^31-1, -2^31, -1, 0, 2^63-1, -2^63, 0.1]
    zip: [dtype, value]
  - {<<: *extremes, op: scan/reduce}
  - op: scan/exclusive_sum
    timing: false
    params:
      dtype: f32
      distribution: lone
      n: [81921, 81921, 81921, 81921, 2^21+5, 2^21+5]
      position: [639, 640, 1023, 1024, 8191, 8192]
    zip: [n, position]

  # Cancellation, subnormals and exact sums; then a NaN or infinity, which must not reach back.
  - &reals
    op: scan/exclusive_sum
    timing: false
    params:
      dtype: [f32, f64]
      n: [81921, 2^21+5]
      distribution: [alternating, subnormal, differences]
      value: 1e30
  - {<<: *reals, op: scan/inclusive_sum}
  - {<<: *reals, op: scan/reduce}
  - &non_finite
    op: scan/exclusive_sum
    timing: false
    params:
      dtype: [f32, f64]
      special: [nan, inf, inf_then_minus_inf]
      n: [3001, 81921, 2^21+5]
      position: [0, 40_002, 2^20-1]
    zip: [n, position]
  - {<<: *non_finite, op: scan/inclusive_sum}
  - {<<: *non_finite, op: scan/reduce}

  # The original's launch shapes, blocks that are no power of two among them.
  - &knobs
    op: scan/exclusive_sum
    when: cuda
    variants: [original, original2]
    timing: false
    params: {dtype: [i32, f64], n: 100_003}
    knobs: {vt: [1, 3, 7, 16], threads: [32, 100, 1024]}
  - {<<: *knobs, op: scan/reduce}
