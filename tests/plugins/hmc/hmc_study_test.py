"""Runs gpuharness-hmc as a user does. The one argument is the folder that holds both programs."""

from __future__ import annotations

import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import nibabel as nib
    import numpy as np
    from numpy.typing import ArrayLike
except ImportError:
    print(f"Skipped: {sys.executable} has no nibabel.")
    sys.exit(77)

BIN = Path(sys.argv[1]).resolve()
DATA = Path(__file__).resolve().parent / "data"
MASK = str(DATA / "mask.nii.gz")  # 5 x 5 x 5, with voxel = (mm + 4) / 2; the middle 27 are inside.
SLEUTH = (DATA / "studies.txt").read_text(encoding="utf-8")
FOCI = [[3, 3, 3, 1], [4, 2, 3, 1], [2, 4, 4, 2]]
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


class StudyScript(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        os.environ["XDG_CACHE_HOME"] = scratch.name

    def run_here(self, *command: str | Path, status: int = 0) -> str:
        ran = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(ran.returncode, status, ran.stdout + ran.stderr)
        return ran.stderr

    def script(self, *arguments: str, status: int = 0) -> str:
        return self.run_here(sys.executable, BIN / "gpuharness-hmc", *arguments, status=status)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_bytes(text.encode())
        return name

    def save_mask(self, values: ArrayLike, affine: ArrayLike | None) -> str:
        image = nib.Nifti1Image(np.asarray(values, dtype=np.float32), affine)
        nib.save(image, self.folder / "mask.nii")
        return "mask.nii"

    def rows(self, name: str) -> list[list[float]]:
        lines = (self.folder / name).read_text(encoding="utf-8").splitlines()
        return [[float(word) for word in line.split()] for line in lines]

    def assert_refused(self, cause: str, *arguments: str) -> None:
        self.assertIn(cause, self.script(*arguments, "--out", "refused", status=2))
        self.assertFalse((self.folder / "refused").exists())

    def test_foci_get_their_voxels_and_one_outside_the_mask_is_reported(self) -> None:
        report = self.script("folder", self.write("a.txt", SLEUTH), "--mask", MASK, "--out", "s")
        self.assertIn("a.txt:10: the focus (-4, 0, 0) of 'Study B' is outside the mask", report)
        self.assertEqual(report.count("outside"), 1)
        self.assertEqual(self.rows("s/inputs/foci.txt"), FOCI)
        self.assertEqual(self.rows("s/inputs/counts.txt"), [[2], [1]])
        self.assertEqual(self.rows("s/inputs/setup.txt")[:5], [[125], [3], [2], [1], [1]])
        self.assertAlmostEqual(self.rows("s/inputs/beta.txt")[0][0], math.log(1.5 / (27 * 8)))

    def test_text_as_people_save_it_gives_the_same_foci(self) -> None:
        spreadsheet = SLEUTH.replace("// Study A", '"// Study, A"').replace("\n", "\t\t\r\n")
        typed = SLEUTH.replace("\t", ", ").replace("-", "\N{MINUS SIGN}").replace("// ", "//")
        packed = "// My review\n\n" + SLEUTH.replace("\n\n", "\n").replace("=MNI", " = mni")
        for number, text in enumerate(["\ufeff" + spreadsheet, typed, packed]):
            with self.subTest(text):
                out = f"s{number}"
                self.script("folder", self.write("a.txt", text), "--mask", MASK, "--out", out)
                self.assertEqual(self.rows(f"{out}/inputs/foci.txt"), FOCI)

    def test_covariates_follow_their_studies_when_a_publication_is_gathered(self) -> None:
        study = "\n// {}\n// Subjects=9\n{}\n"
        first = study.format("Ash, 2001: words", "0 0 0") + study.format("Birch, 2002: words", "")
        second = study.format("Ash, 2001: faces", "2 2 2")
        files = [self.write(n, "// Reference=MNI" + t) for n, t in [("a", first), ("b", second)]]
        ages = self.write("ages.txt", "20\n30\n40\n")
        self.script("folder", *files, "--covariates", ages, "--mask", MASK, "--out", "s")
        self.assertEqual(self.rows("s/inputs/paper.txt"), [[0], [0], [1]])
        self.assertEqual(self.rows("s/inputs/Z.txt"), [[1, 0, -1], [0, 1, 1], [1, 0, 0]])
        self.assertEqual(self.rows("s/inputs/foci.txt"), [[3, 3, 3, 1], [4, 4, 4, 2]])
        self.assertEqual(self.rows("s/inputs/counts.txt"), [[1], [1], [0]])

    def test_a_mask_in_mni_space_gets_the_grid_of_the_pruned_transforms(self) -> None:
        affine = [[-2, 0, 0, 90], [0, 2, 0, -126], [0, 0, 2, -72], [0, 0, 0, 1]]
        mask = self.save_mask(np.ones((91, 109, 91, 1)), affine)
        self.script("folder", self.write("a.txt", SLEUTH), "--mask", mask, "--out", "s")
        self.assertIn("grid: 144x192x144", (self.folder / "s/chain.yaml").read_text())
        self.assertEqual(self.rows("s/inputs/foci.txt")[1], [45, 63, 37, 1])

    def test_a_chain_runs_on_the_folder_and_its_maps_return_to_the_masks_space(self) -> None:
        inside = np.ones((3, 4, 5))
        inside[2, 0, 1] = 0
        affine = [[-16, 0, 0, 16], [0, 16, 0, -16], [0, 0, 16, -48], [0, 0, 0, 1]]
        mask = self.save_mask(inside, affine)
        sleuth = self.write("a.txt", SLEUTH)
        self.script("folder", sleuth, sleuth, "--mask", mask, "--out", "my study")
        config = (self.folder / "my study/chain.yaml").read_text().replace("tuned", "host")
        for long, short in [("150", "1"), ("7000", "1"), ("thin: 40", "thin: 1")]:
            config = config.replace(long + "\n", short + "\n")
        self.write("my study/chain.yaml", "device: host\n" + config)
        self.script("fit", "my study", "--mask", mask, "--out", "fit", "--set", "iterations=3")
        self.script("maps", "fit/dump", "--mask", mask, "--out", "maps")
        self.assertEqual(len(list((self.folder / "fit/maps").iterdir())), 6)

        results = json.loads((self.folder / "fit/report/results.json").read_text())
        case = self.folder / "fit/dump" / results["cases"][0]["dump"]
        self.assertEqual(np.load(case / "in.focus.npy")[0].tolist(), [1, 1, 3, 0])
        self.assertEqual(len(list((self.folder / "maps").iterdir())), 6)
        for statistic in ("mean", "variance"):
            dumped = np.load(case / f"out.{statistic}.npy")
            for number, name in enumerate(["1", "2", "1_minus_2"]):
                image = nib.Nifti1Image.from_filename(
                    self.folder / f"maps/{statistic}_{name}.nii.gz"
                )
                self.assertEqual(np.asarray(image.affine).tolist(), affine)
                self.assertEqual(image.get_fdata()[2, 1, 4], dumped[number, 4, 1, 2])
                self.assertEqual(image.get_fdata()[2, 0, 1], 0)
        self.assert_refused("ran on another mask", "maps", "fit/dump", "--mask", MASK)
        self.assert_refused("made from another mask", "fit", "my study", "--mask", MASK)
        self.assert_refused("has no out.mean.npy", "maps", "my study", "--mask", mask)

    def test_a_mistake_in_the_text_is_refused_with_its_line(self) -> None:
        for right, wrong, cause in [
            ("MNI", "Talairach", "a.txt:1: the foci are in the space 'Talairach'"),
            ("// Reference=MNI\n", "", 'a.txt:3: no line "// Reference=MNI"'),
            ("2\t-2\t0", "2\t-2", "a.txt:5: '2\\t-2' is neither x, y and z"),
            ("2\t-2\t0", "\n2\t-2\t0", "a.txt:6: these foci have no // line"),
            ("2\t-2\t0", "// 1 1 1\n2\t-2\t0", "a.txt:5: this may be a remark or a new study"),
            (SLEUTH, "", "a.txt: it has no focus inside the mask"),
            (SLEUTH, POINTER, "a.txt: this is a Git LFS pointer"),
        ]:
            with self.subTest(cause):
                sleuth = self.write("a.txt", SLEUTH.replace(right, wrong))
                self.assert_refused(cause, "folder", sleuth, "--mask", MASK)

    def test_a_mask_or_covariates_that_the_model_cannot_use_are_refused(self) -> None:
        command = ["folder", self.write("a.txt", SLEUTH), "--mask"]
        cube = np.ones((3, 3, 3))
        for values, affine, cause in [
            (cube, np.diag([2, 2, 3, 1]), "its voxels of 2 x 2 x 3 mm are not cubes"),
            (cube, None, "it has no sform or qform"),
            (cube * [0.2, 0.5, 1], np.eye(4), "it has several values besides 0"),
        ]:
            with self.subTest(cause):
                self.assert_refused(f"mask.nii: {cause}", *command, self.save_mask(values, affine))
        (self.folder / "cut.nii.gz").write_bytes(Path(MASK).read_bytes()[:-20])
        self.assert_refused("cut.nii.gz: cannot read it", *command, "cut.nii.gz")
        ages = self.write("ages.txt", "20 30\n")
        self.assert_refused("ages.txt: it has 1 rows", *command, MASK, "--covariates", ages)

    def test_an_existing_folder_is_left_alone(self) -> None:
        (self.folder / "s").mkdir()
        self.write("s/mask.txt", "7\n")
        sleuth = self.write("a.txt", SLEUTH)
        report = self.script("folder", sleuth, "--mask", MASK, "--out", "s", status=2)
        self.assertIn("s: it exists already", report)
        self.assertEqual(self.rows("s/mask.txt"), [[7]])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
