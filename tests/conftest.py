import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TOOLS = {"tex": ("latexmk", "pdflatex", "lualatex", "pdftotext"), "browser": ("chromium",)}


def pytest_collection_modifyitems(items):
    for item in items:
        if any(map(item.get_closest_marker, TOOLS)):
            item.add_marker(pytest.mark.slow)


def pytest_runtest_setup(item):
    for marker, tools in TOOLS.items():
        missing = [tool for tool in tools if item.get_closest_marker(marker) and not shutil.which(tool)]
        if missing and os.environ.get("CI"):
            pytest.fail(f"CI must have {', '.join(missing)}")
        if missing:
            pytest.skip(f"needs {', '.join(missing)}")


@pytest.fixture(scope="session")
def shared():
    """Other people's documents and labelled cases, which are kept outside the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the folder ../shared")
    return folder
