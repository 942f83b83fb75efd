"""A judgement as plain data: its steps, its verdict, and what the reader should be told."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..report import Assignment, Finding, Severity, StepReport, TheoremReport
from ..terms.printing import text
from .formulas import formula, parts, what_changed
from .judge import Judged, Judgement, Outcome
from .outline import Link


def suggestion(repair: str | None) -> str | None:
    return repair and f"Editor's suggestion (not machine-found): {repair}"


def _shown(judgement: Judgement) -> list[Judged]:
    return judgement.steps if judgement.is_restated else [*judgement.steps, judgement.closing]


def _why_open(outcome: Outcome) -> str | None:
    if outcome.verdict != "open":
        return None
    return "; ".join(dict.fromkeys(outcome.troubles))


def _step(step: Judged, judgement: Judgement) -> StepReport:
    link, outcome, scope = step.link, step.outcome, step.scope
    proved = outcome.verdict == "proved"
    left, relation, right = parts(link.claim)
    local = [*scope.passage.guards, *scope.passage.given, *scope.gained]
    return StepReport(
        step.number,
        link.place.line,
        link.place.end_line,
        formula(link.claim),
        outcome.verdict,
        left,
        relation,
        right,
        chain=judgement.context.scopes.index(scope) + 1 if scope.passage.is_chain else None,
        given=() if step is judgement.closing else tuple(map(formula, local)),
        by=outcome.proofs[0].reason if proved else link.cited,
        say=link.say,
        source_line=link.source_line,
        counterexample=outcome.counterexample,
        using=tuple(step.names),
        rests_on=tuple(each.seen_from(judgement.outline) for each in outcome.unproved()) if proved else (),
        message=_why_open(outcome),
        cites=tuple(sorted({title for proof in outcome.proofs for title in proof.cited})) if proved else (),
    )


def theorem_report(judgement: Judgement) -> TheoremReport:
    outline, outcome = judgement.outline, judgement.outcome
    used = [lemma.outline.name for lemma in judgement.lemmas if lemma.outcome in outcome.beneath()]
    return TheoremReport(
        outline.title,
        outline.place.line,
        formula(outline.statement),
        outcome.verdict,
        given=tuple(map(formula, [*outline.givens, *outline.closing.guards])),
        definitions=tuple(Assignment(formula(name), formula(value)) for name, value in outline.definitions),
        steps=tuple(_step(step, judgement) for step in _shown(judgement)),
        assumes=(*map(text, outcome.conditions), *(f"{title} (cited)" for title in outcome.citations)),
        conditions=tuple(map(formula, outcome.conditions)),
        lemmas=(*dict.fromkeys(used), *sorted({name for proof in outcome.proofs for name in proof.lemmas})),
        axioms=tuple(sorted({name for proof in outcome.proofs for name in proof.axioms})),
        say=outline.say,
        source_line=outline.source_line,
        counterexample=outcome.counterexample,
        message=_why_open(outcome),
        key=outline.name,
    )


def findings(judgement: Judgement) -> Iterator[Finding]:
    outline, closing = judgement.outline, judgement.closing

    def about(step: Judged, severity: Severity, code: str, message: str) -> Finding:
        place, line = step.link.place, step.link.source_line
        return Finding(place.line, place.end_line, severity, code, message, None, line, outline.title, step.number)

    def about_statement(severity: Severity, code: str, message: str) -> Finding:
        place = outline.place
        return Finding(place.line, place.end_line, severity, code, message, None, outline.source_line, outline.title)

    def falsified(finding: Finding, link: Link, outcome: Outcome) -> Finding:
        repair = suggestion(link.repair)
        return replace(finding, repair=repair, formula=formula(link.claim), counterexample=outcome.counterexample)

    for gap in judgement.context.gaps:
        step = next(step for step in [closing, *judgement.steps] if step.link is gap.link)
        message = (
            f"{text(gap.owed.culprit)} can be undefined ({gap.owed.reason}); missing hypothesis: {text(gap.condition)}"
        )
        finding = (
            about_statement("warning", "undefined", message)
            if step is closing
            else about(step, "warning", "undefined", message)
        )
        repair = suggestion(gap.link.repair) or f"Add the hypothesis {text(gap.condition)}."
        yield replace(finding, repair=repair, formula=formula(gap.condition), counterexample=gap.counterexample)

    for step in _shown(judgement):
        outcome = step.outcome
        if outcome.verdict == "refuted" and step is not closing:
            change = what_changed(step.link.claim)
            message = f"step {step.number} is false" + (f"\nwhat changed: {change}" if change else "")
            yield falsified(about(step, "error", "false-step", message), step.link, outcome)
        elif outcome.verdict == "proved":
            proof, doubtful = outcome.proofs[0], [each for each in outcome.unproved() if each.verdict != "assumed"]
            if doubtful:
                reasons = " and ".join(
                    f"{e.label}, which is {'false' if e.verdict == 'refuted' else 'open'}" for e in doubtful
                )
                yield about(step, "note", "rests-on", f"step {step.number} is proved only given {reasons}")
            elif proof.instead_of is not None:
                message = f"step {step.number} is proved, but not by {proof.instead_of}: it is {proof.reason}"
                yield about(step, "warning", "wrong-reason", message)

    if judgement.outcome.verdict == "refuted":
        finding = about_statement("error", "false-theorem", f"{outline.title} is false as stated")
        finding = replace(finding, step=None if judgement.is_restated else closing.number)
        yield falsified(finding, closing.link, judgement.outcome)
