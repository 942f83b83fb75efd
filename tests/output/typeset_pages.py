"""Compiling LaTeX, and reading what came out."""

import re
import subprocess

from derive.output.notes.files import compile_latex, write_files


def faults(log):
    """What TeX only warns of: a box overfull by more than 5 pt, a lost reference, and a missing glyph."""
    overfull = [line for line, excess in re.findall(r"(Overfull \\[hv]box \(([\d.]+)pt.*)", log) if float(excess) > 5]
    return overfull + re.findall(r"(?:Reference|Citation) .* undefined.*|.*multiply defined.*|.*no glyph for.*", log)


def text_of(pdf):
    """The text of each page."""
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]


def pages(latex, folder):
    [source] = write_files(folder, {"notes.tex": latex.encode()})
    pdf, log = compile_latex(source, folder)
    assert not faults(log)
    return text_of(pdf)


def in_order(parts, text):
    return re.search(".*".join(map(re.escape, parts)), text, re.DOTALL)
