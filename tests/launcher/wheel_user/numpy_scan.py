import numpy as np

import gpuharness as gh

plugin = gh.Plugin("numpy_scan")


@plugin.extend("scan/inclusive_sum").variant(name="numpy")
def inclusive_sum(input):
    return np.cumsum(input, dtype=input.dtype)
