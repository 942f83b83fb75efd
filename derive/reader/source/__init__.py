"""From a LaTeX, Markdown or text file to its prose, formulas and links, each traceable to the place it was typed.

A file is decoded (`files`), cleared of comments and code (`hiding`, `markdown`), expanded (`macros`) and walked
(`scanning`). Each formula loses its decoration, and is cut into `rows`, `clauses` and links (`formulas`).
"""

from .folders import is_document, read_documents
from .pieces import Begin, Break, Chain, Directive, Document, End, Heading, Link, Math, Piece, Problem, Prose
from .reading import read_document, read_text
from .text import Span, Text

__all__ = [
    "Begin",
    "Break",
    "Chain",
    "Directive",
    "Document",
    "End",
    "Heading",
    "Link",
    "Math",
    "Piece",
    "Problem",
    "Prose",
    "Span",
    "Text",
    "is_document",
    "read_document",
    "read_documents",
    "read_text",
]
