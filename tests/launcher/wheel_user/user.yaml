plugins: [numpy_scan.py]
benchmarks:
  - {op: scan/inclusive_sum, variants: [host, numpy], params: {n: 1001}}
