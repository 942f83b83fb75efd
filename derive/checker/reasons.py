"""What may be written after `by=`. A reason only names a rule of the prover, so importing one costs nothing."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reason:
    key: str  # in `derive.prover.RULES`


arithmetic = Reason("arithmetic")
cauchy_schwarz = Reason("cauchy_schwarz")
change_of_measure = Reason("change_of_measure")
contraction = Reason("contraction")
exchange = Reason("exchange")
hoeffding = Reason("hoeffding")
independence = Reason("independence")
jensen = Reason("jensen")
linearity = Reason("linearity")
lipschitz = Reason("lipschitz")
markov = Reason("markov")
monotonicity = Reason("monotonicity")
sums = Reason("sums")
tail_integral = Reason("tail_integral")
