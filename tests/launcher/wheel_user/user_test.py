"""What a user does first with an installed wheel, in an environment that has only NumPy."""

import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

import gpuharness as gh


def norm(x):
    return np.sqrt((x * x).sum(-1))


class InstalledCopy(unittest.TestCase):
    x = gh.array((7, 100), "float32")

    def test_it_is_the_copy_in_the_environment_and_has_its_types(self):
        package = Path(gh.__file__).parent
        self.assertTrue(package.is_relative_to(sys.prefix))
        self.assertTrue((package / "py.typed").exists())

    def test_the_bundled_libraries_do_not_break_ssl(self):
        program = "from gpuharness.library import library; library(); import ssl"
        self.assertEqual(subprocess.run([sys.executable, "-c", program]).returncode, 0)

    def test_a_right_kernel_is_timed(self):
        report = gh.bench({"mine": lambda x: np.linalg.norm(x, axis=-1)}, self.x, reference=norm)
        self.assertGreater(report.seconds["mine"], 0)

    def test_a_kernel_that_loses_a_column_fails(self):
        with self.assertRaises(gh.CheckFailed):
            gh.check(lambda x: norm(x[:, 1:]), self.x, reference=norm)


if __name__ == "__main__":
    unittest.main()
