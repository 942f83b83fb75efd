"""What the commands of some packages set, for a document that loads one which is not in its project."""

from __future__ import annotations

from .meanings import Macro


def _fences(**pairs: str) -> dict[str, Macro]:
    ends = {name: pair.split() for name, pair in pairs.items()}
    return {f"\\{name}": Macro(rf"\left{a} #1 \right{z}", (None,), sized=True) for name, (a, z) in ends.items()}


_BARS = _fences(abs="| |", norm=r"\| \|")
_QUANTITY = Macro(r"\left\{ #1 \right\}", (None,), unbraced="")
PACKAGES: dict[str, dict[str, Macro]] = {
    "physics": {
        **_BARS,
        **_fences(pqty="( )", bqty="[ ]", Bqty=r"\{ \}", vqty="| |"),
        r"\qty": _QUANTITY,
        r"\quantity": _QUANTITY,
        r"\dd": Macro(r"\,\mathrm{d}#1", (None,), unbraced=r"\,\mathrm{d}"),
        r"\grad": Macro(r"\nabla #1", (None,), unbraced=r"\nabla "),
        r"\order": Macro(r"O\left( #1 \right)", (None,), sized=True),
        r"\vb": Macro(r"\mathbf{#1}", (None,), sized=True),
    },
    "commath": {
        **_BARS,
        **_fences(envert="| |", enVert=r"\| \|", sbr="[ ]", cbr=r"\{ \}", set=r"\{ \}", **{"del": "( )"}),
        **_fences(intoo="( )", intcc="[ ]", intoc="( ]", intco="[ )"),
        r"\dif": Macro(r"\,\mathrm{d}"),
    },
}
