benchmarks:
  # Every operation, type and variant, at a size that no tile divides.
  - op: scan/exclusive_sum
    params: &ragged {dtype: [i32, i64, f32, f64], n: 1_000_003, init: 7}
  - op: scan/inclusive_sum
    params: *ragged
  - op: scan/reduce
    params: *ragged

  # Exact sums of items that are rarely zero, so that a lost item shows wherever it is.
  - op: scan/exclusive_sum
    params: &exact {dtype: f32, n: 5_000_011, distribution: differences}
    timing: false
    input_sets: []
  - {op: scan/inclusive_sum, params: *exact, timing: false, input_sets: []}
  - {op: scan/reduce, params: *exact, timing: false, input_sets: []}

  # The headline cases.
  - op: scan/exclusive_sum
    when: cuda
    params: {dtype: [i32, f32], n: [2^16, 2^20]}
    require: {variant: tuned, gpu: &h100 "*H100*HBM3*", speedup_over: cub, at_least: 1.5}
  - op: scan/exclusive_sum
    when: cuda
    params: {dtype: [i32, f32], n: 2^28}
    require: {variant: tuned, gpu: *h100, speedup_over: cub, at_least: 1.15,
              fraction_at_least: 0.97}
  - op: scan/inclusive_sum
    when: cuda
    params: {dtype: f64, n: 2^27}
    require: &no_slower {variant: tuned, gpu: *h100, speedup_over: cub, at_least: 0.98}
  - op: scan/reduce
    when: cuda
    params: {dtype: [i32, f32], n: 2^28}
    require: *no_slower
