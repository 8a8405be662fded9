#!/usr/bin/env python3
"""Fits the hmc model to Sleuth text and a NIfTI mask, and writes the maps as NIfTI images."""

from __future__ import annotations

import argparse
import itertools
import math
import re
import signal
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

try:
    import nibabel as nib
    import numpy as np
    from numpy.typing import NDArray
except ImportError as missing:
    print(f"gpuharness-hmc: {missing}. Install nibabel for {sys.executable}.", file=sys.stderr)
    sys.exit(2)

PUBLISHED_GRID = (144, 192, 144)
MOST_FIELDS = 8
MOST_COVARIATES = 16
MOST_SITES = 2**26
REACH_MM = 96  # At this distance the widest correlation that the prior allows is about 1e-9.
SPACES = {"mni": "MNI", "tal": "Talairach", "talairach": "Talairach"}


class BadInputError(Exception):
    """The message names the file and the cause."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the errors of the library that reads the file into errors that name the file."""
    try:
        with path.open("rb") as file:
            if file.read(64).startswith(b"version https://git-lfs.github.com/spec/"):
                raise BadInputError(
                    f"{path}: this is a Git LFS pointer, not the data. Fetch it with git lfs pull."
                )
        yield
    except (
        OSError,
        EOFError,
        ValueError,
        zlib.error,
        nib.filebasedimages.ImageFileError,
        nib.spatialimages.HeaderDataError,
    ) as error:
        raise BadInputError(f"{path}: cannot read it: {error}") from error


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yields a folder to fill, which gets its name only when it is complete."""
    if path.exists():
        raise BadInputError(f"{path}: it exists already. Give --out a new name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            folder = Path(scratch, "new")
            folder.mkdir()
            yield folder
            folder.rename(path)
    except OSError as error:
        raise BadInputError(f"{path}: cannot write it: {error}") from error


class Mask:
    """A binary image with cubic voxels. The whole image is the model's box."""

    def __init__(self, path: Path) -> None:
        with reading(path):
            image = nib.load(path)
            if not isinstance(image, nib.Nifti1Pair):
                raise BadInputError(f"{path}: the mask must be a NIfTI image.")
            if len(image.shape) < 3 or any(extent != 1 for extent in image.shape[3:]):
                raise BadInputError(f"{path}: its shape is {image.shape}; a mask is one volume.")
            if math.prod(image.shape) > MOST_SITES:
                raise BadInputError(f"{path}: it has over 2^26 voxels. Resample it to larger ones.")
            values = np.nan_to_num(image.get_fdata()).reshape(image.shape[:3])
        self.inside: NDArray[np.bool_] = values != 0
        self.affine: NDArray[np.float64] = np.asarray(image.affine, dtype=np.float64)
        self.space_code = int(image.header["sform_code"] or image.header["qform_code"])
        axes = self.affine[:3, :3]
        self.spacing = float(np.linalg.norm(axes[:, 0]))

        if not self.inside.any():
            raise BadInputError(f"{path}: the mask is empty.")
        if len(np.unique(values[self.inside])) > 1:
            raise BadInputError(f"{path}: it has several values besides 0. Threshold it first.")
        if self.space_code == 0:
            raise BadInputError(f"{path}: it has no sform or qform, so its voxels have no place.")
        is_cubic = self.spacing > 0 and np.allclose(
            axes.T @ axes / self.spacing**2, np.eye(3), atol=1e-3
        )
        if not is_cubic:
            sides = " x ".join(f"{side:g}" for side in np.linalg.norm(axes, axis=0))
            raise BadInputError(f"{path}: its voxels of {sides} mm are not cubes. Resample it.")

    def voxel_at(self, mm: list[float]) -> tuple[int, ...] | None:
        """The nearest voxel, if it is in the mask. A tie goes to the higher index."""
        place = np.floor(np.linalg.solve(self.affine, [*mm, 1])[:3] + 0.5 + 1e-6)
        if not np.all((place >= 0) & (place < self.inside.shape)):
            return None
        voxel = tuple(int(index) for index in place)
        return voxel if self.inside[voxel] else None


@dataclass
class Study:
    file: Path
    line: int
    follows_foci: bool  # No blank line separates it from the previous study.
    name: str = ""
    has_subjects: bool = False
    foci: dict[int, list[float]] = field(default_factory=dict)  # In mm, keyed by line number.
    voxels: list[tuple[int, ...]] = field(default_factory=list)  # Of the foci in the mask.

    @property
    def publication(self) -> str:
        """Sleuth names a study "Author, year: contrast"."""
        return self.name.partition(":")[0].strip() or f"{self.file}:{self.line}"


def parse_focus(text: str, where: str) -> list[float]:
    words = text.replace("\N{MINUS SIGN}", "-").split("," if text.count(",") == 2 else None)
    try:
        mm = [float(word) for word in words]
    except ValueError:
        mm = []
    if len(mm) != 3 or not all(map(math.isfinite, mm)):
        raise BadInputError(
            f"{where}: {text[:40]!r} is neither x, y and z between white space nor a // line. "
            "The file must be Sleuth text in UTF-8."
        )
    return mm


def read_sleuth(path: Path, space: str) -> list[Study]:
    """A study is some // lines and the foci below them. One without foci has a Subjects line."""
    with reading(path):
        lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    studies: list[Study] = []
    has_reference = False
    follows_blank = True
    for number, raw in enumerate(lines, 1):
        where = f"{path}:{number}"
        text = raw.strip().strip('"')  # A spreadsheet quotes a line that has a comma.
        if reference := re.fullmatch(r"//\s*reference\s*=\s*(.*)", text, re.IGNORECASE):
            if SPACES.get(reference[1].lower()) != space:
                raise BadInputError(
                    f"{where}: the foci are in the space {reference[1]!r}, and the mask in {space} "
                    "space. Convert the foci, or name the mask's space with --space."
                )
            has_reference = follows_blank = True
            continue
        if text.startswith("//"):
            is_subjects = re.match(r"//\s*subjects\s*=", text, re.IGNORECASE) is not None
            starts_header = not studies or bool(studies[-1].foci)
            if starts_header or (studies[-1].has_subjects if is_subjects else follows_blank):
                studies.append(Study(path, number, follows_foci=not follows_blank))
            if is_subjects:
                studies[-1].has_subjects = True
            elif not studies[-1].name:
                studies[-1].name = " ".join(text[2:].split())
        elif text:
            focus = parse_focus(text, where)
            if not has_reference:
                raise BadInputError(f'{where}: no line "// Reference={space}" comes before it.')
            if not studies or (follows_blank and studies[-1].foci):
                raise BadInputError(
                    f"{where}: these foci have no // line that names their study. Add one, or "
                    "remove the blank line above them."
                )
            if studies[-1].follows_foci and not studies[-1].has_subjects:
                raise BadInputError(
                    f"{path}:{studies[-1].line}: this may be a remark or a new study. Remove it, "
                    "or put a blank line above it."
                )
            studies[-1].foci[number] = focus
        follows_blank = not text
    return [study for study in studies if study.foci or study.has_subjects]


def read_group(path: Path, space: str, mask: Mask) -> list[Study]:
    """Reads a Sleuth file, and reports each focus that is outside the mask."""
    studies = read_sleuth(path, space)
    for study in studies:
        for line, mm in study.foci.items():
            if voxel := mask.voxel_at(mm):
                study.voxels.append(voxel)
            else:
                focus = ", ".join(f"{value:g}" for value in mm)
                print(
                    f"{path}:{line}: the focus ({focus}) of {study.name!r} is outside the mask, "
                    "and is left out.",
                    file=sys.stderr,
                )
    if not any(study.voxels for study in studies):
        raise BadInputError(f"{path}: it has no focus inside the mask.")
    return studies


def read_covariates(path: Path, studies: int) -> NDArray[np.float64]:
    """Gives each column the mean 0 and the standard deviation 1."""
    with reading(path):
        table = np.loadtxt(path, ndmin=2, encoding="utf-8-sig")
    if len(table) != studies:
        raise BadInputError(f"{path}: it has {len(table)} rows, and needs {studies}: one a study.")
    for number, column in enumerate(table.T, 1):
        if not np.isfinite(column).all() or column.min() == column.max():
            raise BadInputError(f"{path}: column {number} must be finite, and not constant.")
    return np.asarray((table - table.mean(axis=0)) / table.std(axis=0, ddof=1))


def choose_grid(mask: Mask) -> tuple[int, ...]:
    """A torus so wide that no correlation reaches around it, and that is quick to transform."""
    reach = math.ceil(REACH_MM / mask.spacing)
    needed = [max(extent, reach) + reach for extent in mask.inside.shape]
    fits = all(extent <= most for extent, most in zip(needed, PUBLISHED_GRID, strict=True))
    # For each site, `tuned` is about 1.4 times as fast on the grid that it is compiled for.
    if fits and 1.4 * math.prod(needed) >= math.prod(PUBLISHED_GRID):
        return PUBLISHED_GRID
    # An extent divides 30^12 if it has no prime factor above 5.
    quick = [extent for extent in range(2, 4097, 2) if 30**12 % extent == 0]
    return tuple(next((size for size in quick if size >= extent), MOST_SITES) for extent in needed)


def write_rows(path: Path, rows: Iterable[Iterable[object]], separator: str = " ") -> None:
    text = "".join(separator.join(map(str, row)) + "\n" for row in rows)
    path.write_text(text, encoding="utf-8")


def write_studies(folder: Path, studies: list[Study], z: NDArray[np.float64]) -> None:
    """The folder lists the studies of one publication together."""
    names = dict.fromkeys(study.publication for study in studies)
    numbers = {name: number for number, name in enumerate(names)}
    order = sorted(range(len(studies)), key=lambda i: numbers[studies[i].publication])
    numbered = list(enumerate((studies[i] for i in order), 1))
    write_rows(folder / "inputs/Z.txt", z[order].tolist())
    write_rows(folder / "inputs/paper.txt", ([numbers[s.publication]] for _, s in numbered))
    write_rows(folder / "inputs/counts.txt", ([len(s.voxels)] for _, s in numbered))
    write_rows(
        folder / "inputs/foci.txt",
        ([*(index + 1 for index in voxel), i] for i, s in numbered for voxel in s.voxels),
    )
    heading: list[object] = ["study", "source", "name", "foci", "foci_outside"]
    rows = [
        [i, f"{s.file}:{s.line}", s.name, len(s.voxels), len(s.foci) - len(s.voxels)]
        for i, s in numbered
    ]
    write_rows(folder / "studies.tsv", [heading, *rows], "\t")


def chain_config(mask: Mask, grid: tuple[int, ...]) -> str:
    return f"""benchmarks:
  - op: hmc/chain
    variants: [tuned]
    timing: false
    params:
      data: .
      grid: {"x".join(map(str, grid))}
      box: {"x".join(map(str, mask.inside.shape))}
      spacing: {mask.spacing:g}
      warm_up: 150
      burn_in: 7000
      iterations: 15000
      thin: 40
"""


def make_folder(options: argparse.Namespace) -> None:
    mask = Mask(options.mask)
    grid = choose_grid(mask)
    if math.prod(grid) > MOST_SITES:
        raise BadInputError(
            f"{options.mask}: its voxels of {mask.spacing:g} mm need a grid of over 2^26 sites. "
            "Resample it to larger ones."
        )
    groups = [read_group(path, options.space, mask) for path in options.sleuth]
    studies = [study for group in groups for study in group]
    z = np.repeat(np.eye(len(groups)), [len(group) for group in groups], axis=0)
    if options.covariates:
        z = np.hstack([z, read_covariates(options.covariates, len(studies))])
    covariates = z.shape[1]
    fields = len(groups) if options.fields is None else options.fields
    if covariates > MOST_COVARIATES:
        raise BadInputError(
            f"there are {covariates} covariates, counting one for each Sleuth file, and the limit "
            f"is {MOST_COVARIATES}."
        )
    if not 1 <= fields <= min(covariates, MOST_FIELDS):
        raise BadInputError(f"--fields must be from 1 to {min(covariates, MOST_FIELDS)}.")

    # Each group's intercept starts where its expected number of foci equals the actual number.
    volume = mask.spacing**3 * int(mask.inside.sum())
    counts = [sum(len(study.voxels) for study in group) for group in groups]
    beta = [math.log(n / (volume * len(group))) for n, group in zip(counts, groups, strict=True)]
    sizes = [mask.inside.size, sum(counts), len(studies), covariates, fields]
    steps_state_and_masses = [50, 1, 9, 16, 25, 20]
    with new_folder(options.out) as folder:
        (folder / "inputs").mkdir()
        write_studies(folder, studies, z)
        for name, values in {
            "mask.txt": mask.inside.ravel(order="F").astype(int).tolist(),
            "inputs/setup.txt": [*sizes, *steps_state_and_masses, int(len(groups) > 1)],
            "inputs/beta.txt": beta + [0] * (covariates - len(groups)),
            "inputs/sigma.txt": [1] * fields,
            "inputs/rho.txt": [1] * fields,
            "inputs/seed.dat": [1, 2, 3],
        }.items():
            write_rows(folder / name, ([value] for value in values))
        (folder / "chain.yaml").write_text(chain_config(mask, grid), encoding="utf-8")
    outside = sum(len(study.foci) for study in studies) - sum(counts)
    publications = len({study.publication for study in studies})
    print(
        f"{options.out}: studies {len(studies)}, publications {publications}, foci {sum(counts)}, "
        f"foci outside the mask {outside}. Its config is {options.out / 'chain.yaml'}."
    )


def load_array(path: Path) -> NDArray[np.float32]:
    with reading(path):
        return np.array(np.load(path, mmap_mode="r"), dtype=np.float32, ndmin=1)


def make_maps(options: argparse.Namespace) -> None:
    mask = Mask(options.mask)
    cases = sorted(path.parent for path in options.dump.rglob("out.mean.npy"))
    if not cases:
        raise BadInputError(f"{options.dump}: it has no out.mean.npy. Run the chain with --dump.")
    if len(cases) > 1:
        listed = "".join(f"\n  {case}" for case in cases)
        raise BadInputError(f"{options.dump}: it holds several chains. Name one of these:{listed}")
    case = cases[0]
    # A dump's axes are z, y, x.
    if not np.array_equal(load_array(case / "in.mask.npy").T != 0, mask.inside):
        raise BadInputError(f"{options.mask}: the chain in {case} ran on another mask.")
    fields = [str(k + 1) for k in range(len(load_array(case / "in.rho.npy")))]
    names = fields + ["_minus_".join(pair) for pair in itertools.combinations(fields, 2)]

    with new_folder(options.out) as folder:
        for statistic in ("mean", "variance"):
            path = case / f"out.{statistic}.npy"
            maps = load_array(path)
            if maps.T.shape[:-1] != mask.inside.shape or len(maps) not in (len(fields), len(names)):
                raise BadInputError(f"{path}: its shape {maps.shape} is not that of the maps.")
            for name, values in zip(names, maps, strict=False):
                image = nib.Nifti1Image(np.where(mask.inside, values.T, np.float32(0)), mask.affine)
                image.set_sform(mask.affine, mask.space_code)
                image.set_qform(mask.affine, mask.space_code)
                image.header.set_xyzt_units("mm")
                nib.save(image, folder / f"{statistic}_{name}.nii.gz")
    print(f"{options.out}: the mean and the variance of the maps {', '.join(names[: len(maps)])}.")


def fit(options: argparse.Namespace) -> None:
    """A chain that fails its checks keeps its dump and its report, but gets no images."""
    inside = Mask(options.mask).inside.ravel(order="F")
    with reading(options.study / "mask.txt"):
        if not np.array_equal(np.loadtxt(options.study / "mask.txt").ravel() != 0, inside):
            raise BadInputError(f"{options.mask}: {options.study} was made from another mask.")
    with new_folder(options.out):
        out: Path = options.out.absolute()
    program = Path(sys.argv[0]).absolute().with_name("gpuharness")
    command: list[str | Path] = [program, "run", options.study.absolute() / "chain.yaml", "--once"]
    command += ["--dump", out / "dump", "--out", out / "report"]
    command += [f"--set={setting}" for setting in options.set]
    signal.signal(signal.SIGINT, lambda *_: None)  # gpuharness gets it too, and says what it kept.
    if status := subprocess.run(command, check=False).returncode:
        sys.exit(status)
    make_maps(argparse.Namespace(mask=options.mask, dump=out / "dump", out=options.out / "maps"))


def main() -> int:
    parser = argparse.ArgumentParser(prog="gpuharness-hmc", description=__doc__)
    commands = parser.add_subparsers(required=True, dest="command")
    folder = commands.add_parser("folder", help="make a study folder")
    folder.set_defaults(run=make_folder)
    folder.add_argument("sleuth", type=Path, nargs="+", help="a text file for each kind of study")
    folder.add_argument("--covariates", type=Path, help="further numbers: a row for each study")
    folder.add_argument(
        "--fields",
        type=int,
        help="how many covariates have a spatial effect (default: one for each Sleuth file)",
    )
    folder.add_argument(
        "--space", choices=["MNI", "Talairach"], default="MNI", help="the mask's (default: MNI)"
    )
    maps = commands.add_parser("maps", help="write a chain's maps as NIfTI images")
    maps.set_defaults(run=make_maps)
    maps.add_argument("dump", type=Path, help="the folder that gpuharness run --dump wrote")
    chain = commands.add_parser("fit", help="run a study's chain once, and write its maps")
    chain.set_defaults(run=fit)
    chain.add_argument("study", type=Path, help="the folder that the command folder made")
    chain.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="change a parameter"
    )
    for command in (folder, chain, maps):
        command.add_argument("--mask", type=Path, required=True, help="the brain mask, in NIfTI")
        command.add_argument("--out", type=Path, required=True, help="the folder to create")
    options = parser.parse_args()
    try:
        options.run(options)
    except BadInputError as error:
        print(f"gpuharness-hmc: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
