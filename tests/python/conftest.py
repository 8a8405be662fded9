import os
import subprocess
import sys
import textwrap

import pytest

import gpuharness as gh


@pytest.fixture
def failure():
    """Returns the text of a check that must fail."""

    def diagnosis(*arguments, **options):
        with pytest.raises(gh.CheckFailed) as raised:
            gh.check(*arguments, **options)
        return str(raised.value)

    return diagnosis


@pytest.fixture
def python(tmp_path):
    """Writes the files into an empty folder, and runs Python there with the arguments."""

    def run(*arguments, files=None, **environment):
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(textwrap.dedent(text).lstrip())
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": paths} | environment,
            text=True,
            capture_output=True,
            timeout=300,
        )

    return run
