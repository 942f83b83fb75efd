"""Reports built directly, so that rendering is tested apart from checking."""

from derive.report import (
    Assignment,
    Counterexample,
    FileReport,
    Finding,
    Formula,
    StepReport,
    TheoremReport,
    Value,
    WorkedNumber,
)


def formula(latex, text=None):
    return Formula(latex, text or latex)


def assign(name, value):
    return Assignment(formula(name), formula(value))


def link(number, left, right, verdict="proved", **fields):
    whole = formula(rf"{left} \le {right}", f"{left} ≤ {right}")
    parts = {"left": formula(left), "relation": formula(r"\le", "≤"), "right": formula(right), "chain": 1}
    return StepReport(number, 10 + number, 10 + number, whole, verdict, **(parts | fields))


WITNESS = Counterexample((assign("a", "1"), assign("b", "1/2")), left=formula("1"), right=formula("1/2"))
WORKED = WorkedNumber(
    (assign("n", "10"),),
    formula(r"\frac{1}{\sqrt{n}}", "1/√n"),
    formula(r"\frac{1}{\sqrt{10}}"),
    Value("0.3162277660", "0.3162277660", "0.3162277661", True),
)
SOUND = TheoremReport(
    "A sound bound",
    3,
    formula(r"a \le c", "a ≤ c"),
    "proved",
    given=(formula("n > 0"),),
    witnessed=True,
    definitions=(assign("c", "1/n"),),
    steps=(
        link(1, "a", "b", by="Jensen's inequality", say="The root is concave."),
        link(2, "b", "c", "assumed", by="Hoeffding's lemma"),
    ),
    assumes=("Hoeffding's lemma",),
    lemmas=("Markov's inequality",),
    axioms=("Tonelli's theorem",),
    example=WORKED,
)
BROKEN = TheoremReport(
    "A broken bound",
    9,
    formula(r"a \le d", "a ≤ d"),
    "open",
    steps=(
        link(1, "a", "b", "refuted", counterexample=WITNESS, source_line=71),
        link(2, "b", "d", "open", message="no rule applies"),
    ),
    message="step 1 is false",
)
FALSE_STEP = Finding(
    11,
    11,
    "error",
    "false-step",
    "step 1 is false",
    repair="double the right side",
    source_line=71,
    theorem=BROKEN.name,
    step=1,
    formula=BROKEN.steps[0].formula,
    counterexample=WITNESS,
    repaired=formula(r"a \le 2b", "a ≤ 2b"),
)
REMARK = Finding(2, 2, "note", "remark", "a name is misspelt", by_editor=True)
FILE = FileReport("bounds.py", "Two bounds", (SOUND, BROKEN), (FALSE_STEP, REMARK), source="A. Lecturer, Notes")
