# Every built-in plugin: small cases for any machine, and the headline cases on a GPU.
include: [hmc.yaml, scan.yaml, spline.yaml, cert.yaml, lattice.yaml, timer.yaml]
