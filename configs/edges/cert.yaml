benchmarks:
  # Counts of 1 and around a warp's width, in pools with unused entries on both sides.
  - &counts
    op: cert/check_cert
    timing: false
    params:
      queries: 131
      workload: [arc, edge]
      vertices: [1, 33, 8, 65]
      faces: [33, 1, 6, 70]
      first_vertex: 3
      first_face: 5
      padding: 7
    zip: [vertices, faces]
    knobs: {always_screen: 1}
  - {<<: *counts, op: cert/check_cert2}

  # Several bodies and polytopes; motions that are not finite.
  - &pools
    op: cert/check_cert
    timing: false
    params:
      queries: 257
      workload: [step, swing, edge]
      vertices: 40
      faces: 9
      bodies: [5, 1, 41]
      polytopes: [3, 10, 1]
      non_finite: [false, true, true]
      first_vertex: 1
      padding: 2
    zip: [workload, bodies, polytopes, non_finite]
  - {<<: *pools, op: cert/check_cert2}
  - {<<: *pools, op: cert/check_cert_dbg}
  - {<<: *pools, op: cert/check_cert2_dbg}

  # No query; fewer pairs than debug records; more faces than a block has threads.
  - &records
    op: cert/check_cert_dbg
    timing: false
    params:
      workload: [edge, arc, edge, edge]  # a lone edge is often undecided
      queries: [0, 1, 33, 9]
      vertices: [3, 1, 3, 5]
      faces: [3, 1, 3, 130]
    zip: [workload, queries, vertices, faces]
  - {<<: *records, op: cert/check_cert2_dbg}
  - {<<: *records, op: cert/check_cert}

  # The shapes that large batches get, with more faces than a lane's mask of doubts holds.
  - op: cert/check_cert
    variants: [batched, tuned]
    timing: false
    params: {queries: 300, workload: [swing, edge], vertices: [12, 100], faces: 67}
    knobs: {lanes: [1, 2, 32]}
  - op: cert/check_cert2
    variants: [tuned]
    timing: false
    params: {queries: 300, workload: arc, vertices: 50, bodies: [1, 3], polytopes: 2}
    knobs: {lanes: [1, 8], shared_map: [0, 1]}

  # More rounds than the blocks that keep the map in shared memory, with a ragged last one.
  - op: cert/check_cert
    variants: [tuned]
    timing: false
    params: {queries: 9001, workload: swing, vertices: 12, faces: 32}
    knobs: {lanes: 8}
