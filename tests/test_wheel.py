"""The wheel holds every file of the project, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = {"derive": "derive", "proofs": "derive/proofs", "templates": "derive/templates"}


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A copy of the sources, and the wheel built from it. In the checkout, old build files could hide a fault."""
    source = tmp_path_factory.mktemp("source")
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*", "ruff.toml"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index", ".", cwd=source)
    [wheel] = source.glob("derive_proofs-*.whl")
    return source, wheel


def test_no_file_is_left_out(built):
    source, wheel = built
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_notes_from_the_installed_wheel(built, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", built[1], cwd=tmp_path)
    # Borrow our dependencies. A folder added this way has its own .pth files ignored, so the checkout stays unseen.
    [site] = tmp_path.glob("env/lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import derive.proofs as p; print(p.__file__)", cwd=tmp_path).startswith(str(site))

    run(tmp_path / "env/bin/derive", "notes", "-o", "notes", cwd=tmp_path)
    written = sorted((tmp_path / "notes").iterdir())
    assert [path.name for path in written] == ["imbalance.tex", "margin.tex", "pac-bayes.tex"]
    assert all("Worked number" in path.read_text() for path in written)
