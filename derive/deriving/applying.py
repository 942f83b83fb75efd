"""Applying a rule to a line: each suggested next line is tried, and the first that is proved is taken."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from derive.authoring.reasons import Reason
from derive.errors import DeriveError
from derive.terms.printing import text
from derive.terms.sorts import Measure, is_number
from derive.terms.term import Term

from .certify import NotDerived
from .suggestions.lines import DOWN, RULES, UP, Setting, next_lines

T = TypeVar("T")
_DIRECTIONS = {None: None, "upper": UP, "lower": DOWN}


def first_proved(
    rule: object,
    line: Term,
    setting: Setting,
    bound: str | None,
    at: int | None,
    attempt: Callable[[Term, str | None], T],
) -> T:
    """`attempt` gets a relation and the key of its reason, and raises `NotDerived` unless it proves it."""
    key = rule.key if isinstance(rule, Reason) else rule.replace("-", "_") if isinstance(rule, str) else None
    if key not in RULES:
        raise DeriveError(f"the rules that can be applied are {', '.join(RULES)}, not {key or rule!r}")
    if bound not in tuple(_DIRECTIONS):
        raise DeriveError(f'bound is "upper" or "lower", not {bound!r}')
    if at is not None and type(at) is not int:
        raise DeriveError(f"at counts the places where the rule fits, from 1, so it cannot be {at!r}")
    for name, value in (("prior", setting.prior), ("scale", setting.scale)):
        if value is not None and name not in RULES[key].options:
            raise DeriveError(f"{RULES[key].title} takes no {name}")
    if setting.prior is not None and not isinstance(setting.prior.sort, Measure):
        raise DeriveError(f"the prior must be a distribution, not {text(setting.prior)}")
    for number in (line, setting.scale):
        if number is not None and not is_number(number.sort):
            raise DeriveError(f"a number belongs here, not {text(number)}")
    failures = []
    for relation in next_lines(key, line, setting, _DIRECTIONS[bound], at):
        try:
            return attempt(relation, None if key == "expand" else key)
        except NotDerived as error:
            title, needs = RULES[key].title, RULES[key].needs
            failures.append(error.about(f"{title} would give {text(relation)}", f". It needs {needs}"))
    raise failures[0]
