benchmarks:
  # Fields of more than 2^31 reals.
  - op: lattice/assign_ud2u
    when: cuda
    timing: false
    params: {dims: 74x74x74x74}
  - op: lattice/add_assign_s2sd
    when: cuda
    timing: false
    params: {dims: 98x98x98x98}
