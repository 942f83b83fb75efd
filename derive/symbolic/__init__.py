"""SymPy outside, terms inside: the symbols and nodes that users write, and their conversion."""

from .convert import Converter
from .expressions import Written

Written.converter = Converter
