# Kernels of known length. What is reported beyond that length is the timer's fixed cost.
benchmarks:
  - op: timer/spin
    params: {us: 10}
    require: {variant: kernel, gpu: &h100 "*H100*HBM3*", time_at_most_s: 11.2e-6}
  - op: timer/spin
    params: {us: 100}
    require: {variant: kernel, gpu: *h100, time_at_most_s: 101.2e-6}
