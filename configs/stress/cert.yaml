benchmarks:
  # Soundness where it is hardest, with every answer checked.
  - &many
    op: cert/check_cert
    when: cuda
    variants: [batched, tuned]
    timing: false
    params: {queries: 1e7, vertices: 8, faces: 6, workload: [arc, edge]}
    knobs: {always_screen: [0, 1]}
  - {<<: *many, op: cert/check_cert2}
  - &full_size
    <<: *many
    knobs: {always_screen: 0}
    params: {queries: 100_000, workload: [arc, edge]}
  - {<<: *full_size, op: cert/check_cert2}

  # Large pools, and many debug records.
  - <<: *many
    params: {queries: 2^18, workload: edge, bodies: 100, polytopes: 1000, non_finite: true}
  - &debug
    op: cert/check_cert_dbg
    when: cuda
    timing: false
    params: {queries: 4000, workload: edge}
  - {<<: *debug, op: cert/check_cert2_dbg}

  # From the smallest problems that are screened to many faces and a huge body.
  - op: cert/check_cert
    when: cuda
    variants: [batched, tuned]
    params:
      workload: [swing, edge]
      vertices: [20, 40, 12, 152, 100_000]
      faces: [6, 4, 32, 300, 32]
      queries: [2^18, 2^18, 2^18, 2^14, 256]
    zip: [vertices, faces, queries]
    require: {variant: tuned, gpu: "*H100*HBM3*", speedup_over: batched, at_least: 1}
