# Every built-in plugin: small cases for any machine, and the headline cases on a GPU.
include: [scan.yaml, lattice.yaml, timer.yaml]
