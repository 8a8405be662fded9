benchmarks:
  # The end poses alone decide nearly every step, so arc and edge are what test soundness.
  - op: cert/check_cert
    params: &small {queries: 1000, workload: [step, arc]}
  - op: cert/check_cert2
    params: *small
  - op: cert/check_cert
    params: &close {queries: 2000, workload: edge, bodies: 3, polytopes: 2, padding: 5}
    timing: false
  - op: cert/check_cert2
    params: *close
    timing: false
  # The smallest cases get compute-sanitizer, which is slow on `original`'s launches for each query.
  - &few {op: cert/check_cert, params: {queries: 460, workload: edge}, timing: false}
  - {<<: *few, op: cert/check_cert2}
  - &few_in_pools {<<: *few, params: {<<: *close, queries: 460}}
  - {<<: *few_in_pools, op: cert/check_cert2}
  # One body, one polytope and one lane for each query: the path of the headline cases.
  - &alone
    op: cert/check_cert
    params: {queries: 2000, workload: edge}
    knobs: {lanes: 1}
    timing: false
  - {<<: *alone, op: cert/check_cert2}
  - op: cert/check_cert_dbg
    params: &debug {queries: 200, workload: edge}
  - op: cert/check_cert2_dbg
    params: *debug

  # Many flags of an edge are undecided, and either value passes. These are clear.
  - &clear {op: cert/check_cert_dbg, params: {queries: 50, workload: step}, timing: false}
  - {<<: *clear, op: cert/check_cert2_dbg}

  # The headline cases: 152 vertices and 32 faces, with every answer checked.
  - &steps
    op: cert/check_cert
    when: cuda
    variants: [batched, tuned]
    params: {queries: 2^20, workload: step}
    require:
      - &time {variant: tuned, gpu: &h100 "*H100*HBM3*", time_at_most_s: 0.5e-3}
      - &ratio {variant: tuned, gpu: *h100, speedup_over: batched, at_least: 16}
  - {<<: *steps, op: cert/check_cert2}
  - &swings
    <<: *steps
    params: {queries: 2^20, workload: swing}
    require: [*time, {<<: *ratio, at_least: 12}]
  - {<<: *swings, op: cert/check_cert2}

  # Where the shortcuts help the least.
  - {<<: *steps, params: {queries: 2^14, workload: [arc, edge]}, require: {<<: *ratio, at_least: 3}}
