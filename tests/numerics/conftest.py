import operator
from contextlib import nullcontext

import pytest

from derive.api import computing


@pytest.fixture
def in_process(monkeypatch):
    """For a test that patches the numerics, which another process would not see."""
    monkeypatch.setattr(computing, "isolated", lambda: nullcontext(operator.call))
