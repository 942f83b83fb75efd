import csv
from xml.etree import ElementTree

import pytest

import derive
from derive.errors import DeriveError
from derive.output.comparisons import comparison_text
from derive.results import Crossing


def test_an_integer_crossing_is_found_exactly():
    found = derive.compare(r"1/\sqrt{n}", "10.5/n", over=("n", 10, 1000), points=3)
    assert [row.at for row in found.rows] == ["10", "100", "1000"]
    assert found.crossings == (Crossing("10.5/n", r"1/\sqrt{n}", "110", "111"),)


def test_real_crossings_between_two_rows_are_bracketed():
    found = derive.compare("(x - 2)^2", "2", over=("x", 0, 4), points=2, digits=4)
    assert found.crossings == (
        Crossing("(x - 2)^2", "2", "0.5857", "0.5858"),
        Crossing("2", "(x - 2)^2", "3.414", "3.415"),
    )


def test_bounds_that_touch_or_agree_do_not_cross():
    assert not derive.compare("2x", "x^2 + 1", r"e^{\log(2x)}", over=("x", 0.5, 1.5), points=3).crossings


def test_theorems_take_their_own_names_and_hypotheses():
    values = {"delta": 0.05, "KL": 5, "zeta": 1}
    found = derive.compare("pac-bayes", "hoeffding-one-sided", over=("n,N", 1, 1000), values=values, points=2)
    assert found.rows[0].values[0] is None
    assert found.notes == ("pac-bayes: the hypothesis n ≥ 2 fails at n = 1",)
    assert "0.0387023 *" in comparison_text(found)


def test_files(tmp_path):
    paths = [tmp_path / "new" / f"bounds.{kind}" for kind in ("csv", "svg", "png")]
    derive.compare("-1/n + 1", "2/(3n)", over=("n", 1, 2), save=paths, digits=2)
    rows = list(csv.reader(paths[0].read_text().splitlines()))
    assert rows == [["n", "'-1/n + 1", "2/(3n)"], ["1", "0", "0.67"], ["2", "0.5", "0.34"]]
    assert {"2/(3n)", "n = 2"} <= set(ElementTree.parse(paths[1]).getroot().itertext())
    assert paths[2].read_bytes().startswith(b"\x89PNG")


def test_values_beyond_floats_are_drawn_by_their_exponents(tmp_path):
    derive.compare("2^{-n}", over=("n", 1, 10000), points=3, save=tmp_path / "tail.svg")
    assert "log10 of the bound" in (tmp_path / "tail.svg").read_text()


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("x", {"over": ("y", 0, 1)}, "unknown name y"),
        ("x", {"over": ("x", 1, 1)}, "must go upwards"),
        ("x", {"over": "x=0:1"}, "a name and two ends"),
        ("x", {"logarithmic": True}, "must start above 0"),
        ("x", {"points": 1}, "number of points"),
        ("x", {"values": {"x": 1}}, "takes no value"),
        ("x", {"save": "plot.jpg"}, "must end with"),
        ("a x", {}, "needs a value for a"),
        ("n!", {"over": ("n", 0.5, 2)}, "ends of its range"),
    ],
)
def test_refusals(target, options, message):
    with pytest.raises(DeriveError, match=message):
        derive.compare(target, **{"over": ("x", 0, 1), **options})


def test_two_crossings_between_neighbouring_points():
    found = derive.compare("(x - 1)^2", "0.0002", over=("x", 0, 30), points=3, digits=4).crossings
    assert [(each.before, each.after) for each in found] == [("0.9858", "0.9859"), ("1.014", "1.015")]
    found = derive.compare("|n - 777|", "1.5", over=("n", 1, 10**6)).crossings
    assert [(each.before, each.after) for each in found] == [("775", "776"), ("778", "779")]
