"""Printed pieces, how tightly each holds together, and the few things that LaTeX and a terminal do differently."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum

from .names import outline, to_unicode


class Level(IntEnum):
    QUANTIFIER = 0
    IMPLICATION = 1
    OR = 2
    AND = 3
    RELATION = 4
    SUM = 5
    SIGNED = 6  # a product with a leading minus
    PRODUCT = 7
    POWER = 8
    ATOM = 9


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    level: Level = Level.ATOM
    shut: str | None = None  # for a piece such as `\log x` that would swallow a factor after it: a form that won't


class Latex:
    stacks = True  # whether fractions and cases can take several lines
    _TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin|left|bigotimes|sup|inf|max|min|lim)(?![a-z])|\^\{[^}]*\^")
    _BLURS_A_BAR = re.compile(r"\||^(-|\\(log|exp|sin|cos|tan))")  # TeX takes a plain bar for an operand

    def fill(self, template: str, *arguments: str) -> str:
        """The template, which is LaTeX, with the printed `arguments` in the place of #1, #2, ..."""

        def place(match: re.Match[str]) -> str:
            if not 0 < int(match[2]) <= len(arguments):
                return match[1] + r"{\#" + match[2] + "}"
            argument = arguments[int(match[2]) - 1]
            if match[1] in ("_", "^"):
                return match[1] + (argument if len(argument) == 1 else f"{{{argument}}}")
            return f"{match[1]} {argument}" if match[1] else argument

        return re.sub(r"([_^]|\\[A-Za-z]+|)(?<!\\)#(\d)", place, template)

    def fence(self, left: str, inner: str, right: str) -> str:
        if self._TALL.search(inner) or (left[-1] == "|" and self._BLURS_A_BAR.search(inner)):
            left, right = r"\left" + left, r"\right" + right
        return f"{left} {inner} {right}" if left[-1].isalpha() else left + inner + right

    def power(self, base: str, exponent: str) -> str:
        return self.fill("{#1}^#2" if "'" in outline(base) else "#1^#2", base, exponent)

    def root(self, radicand: Piece) -> Piece:
        return Piece(rf"\sqrt{{{radicand.text}}}", Level.POWER)

    def beside(self, left: str, right: str) -> str:
        """Two factors."""
        if right[0].isdigit() or (right.startswith(r"\frac") and re.search(r"(^|[ -])[\d.]+$", left)):
            return rf"{left} \cdot {right}"
        if right.startswith((r"\mathbb", r"\mathrm", r"\mathbf")) or (left[-1] == "|" and "|" in right[:2]):
            return rf"{left} \, {right}"
        return f"{left} {right}"


class Text(Latex):
    stacks = False
    _RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

    def fill(self, template: str, *arguments: str) -> str:
        return to_unicode(template, arguments)

    def fence(self, left: str, inner: str, right: str) -> str:
        return to_unicode(left) + inner + to_unicode(right)

    def power(self, base: str, exponent: str) -> str:
        if re.fullmatch(r"-?[0-9]+", exponent):
            return base + exponent.translate(self._RAISED)
        return f"{base}^{exponent}" if len(exponent) == 1 else f"{base}^({exponent})"

    def root(self, radicand: Piece) -> Piece:
        if radicand.text.isalnum() and radicand.level == Level.ATOM:
            return Piece(f"√{radicand.text}", Level.POWER, f"√({radicand.text})")
        return Piece(f"√({radicand.text})", Level.POWER)

    def beside(self, left: str, right: str) -> str:
        if right[0].isdigit():
            return f"{left} · {right}"
        return left + right if left.lstrip("-").isdecimal() and len(right) == 1 else f"{left} {right}"


LATEX, TEXT = Latex(), Text()
