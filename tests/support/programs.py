"""Finding the programs that scripts/test-programs.sh installs."""

import os
import shutil
from pathlib import Path

import pytest

_INSTALLED = Path(__file__).parents[2] / ".tools" / "programs" / "bin"


def program(name):
    """The program's path. Without it the test is skipped, or in CI fails."""
    beside_initdb = (_INSTALLED / "initdb").resolve().parent
    for folders in (
        f"{_INSTALLED}{os.pathsep}{beside_initdb}",
        f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin",
    ):
        if found := shutil.which(name, path=folders):
            return Path(found).resolve()
    pytest.skip(f"{name} is not installed; `make test` installs it, or says why it cannot")
