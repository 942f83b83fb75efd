"""Finding and running proof files. Whatever goes wrong in one becomes a `DeriveError` at its line."""

from __future__ import annotations

import ast
import copy
import difflib
import re
import sys
import traceback
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..decoding import decode
from ..errors import DeriveError

if TYPE_CHECKING:
    from .theorem import Document, Theorem


def folder() -> Path:
    spec = find_spec("derive.proofs")
    if spec is None or spec.origin is None:
        raise DeriveError("this installation lacks the bundled proofs")
    return Path(spec.origin).parent


def _shelf(as_written: bool) -> dict[str, Path]:
    paths = (folder() / ("as_written" if as_written else "")).glob("[!_]*.py")
    rank = {name: k for k, name in enumerate(import_module("derive.proofs").CONTENTS)}
    found = {path.stem.replace("_", "-"): path for path in paths}
    return dict(sorted(found.items(), key=lambda item: (rank.get(item[0], len(rank)), item[0])))


def bundled() -> tuple[str, ...]:
    """The names of the bundled proof files."""
    return tuple(_shelf(as_written=False))


def sources() -> tuple[str, ...]:
    """The bundled files that repair a document, and so also exist as that document was written."""
    return tuple(_shelf(as_written=True))


def library(name: str) -> Theorem:
    """A bundled theorem, by the name that `derive list` gives it."""
    from .places import located

    with located():
        file = _homes()[require_bundled(name)]
        return next(theorem for theorem in _bundled(_shelf(False)[file]).theorems if theorem.name == name)


def require_bundled(name: object) -> str:
    if not isinstance(name, str) or not is_bundled(name):
        raise DeriveError(f"the library has no theorem called {name!r}; {_hint(str(name), list(_homes()))}")
    return name


def is_bundled(name: str) -> bool:
    return name in _homes()


@cache
def _homes() -> dict[str, str]:
    """The file of each bundled theorem. Reading its name from the source spares running every file."""
    return {
        name: file
        for file, path in _shelf(as_written=False).items()
        for name in re.findall(r'\bname="([^"]+)"', path.read_text(encoding="utf-8"))
    }


_loaded: dict[Path, Document | None] = {}


def _bundled(path: Path) -> Document:
    """Each is run once, so that the files that use a theorem share it."""
    if path not in _loaded:
        _loaded[path] = None
        try:
            _loaded[path] = _run(path)
        except BaseException:
            del _loaded[path]
            raise
    if (document := _loaded[path]) is None:
        raise DeriveError(f"{path.name} needs a theorem of its own, or of a file that needs it")
    return copy.copy(document)


def load(target: str | Path, *, as_written: bool = False) -> tuple[Document, ...]:
    """A bundled file, a .py file, or one theorem: `short-name` if bundled, else `file.py:short-name`."""
    text, path, shelf = str(target), Path(target), _shelf(as_written)
    if isinstance(target, str) and target in shelf:
        document = _bundled(shelf[target])
        document.name, document.as_written = target, as_written
        return (document,)
    if text and path.is_dir():
        raise DeriveError("this is a folder; name a proof file in it", text)
    if path.is_file():
        if path.suffix.lower() != ".py":
            raise DeriveError("not a proof file: its name does not end in .py", text)
        if not (document := _run(path)).theorems:
            raise DeriveError("this file states no Theorem", text)
        return (document,)
    whole, colon, name = text.rpartition(":")
    if colon and (whole in shelf or Path(whole).is_file()):
        return (_single(load(whole, as_written=as_written), name, []),)
    if path.suffix or len(path.parts) > 1:
        raise DeriveError("no such file or folder", text)
    if text in bundled():
        raise DeriveError(f"{text} encodes no document, so it has no form as written")
    if not as_written:
        files = [_homes()[text]] if text in _homes() else []
        return (_single([d for each in files for d in load(each)], text, [*shelf, *_homes()]),)
    return (_single([d for each in shelf for d in load(each, as_written=True)], text, list(shelf)),)


def find(target: str | Path, *, as_written: bool = False) -> Theorem:
    """The theorem that `target` names, or the main theorem of the file that it names."""
    documents = load(target, as_written=as_written)
    if len(documents) > 1:
        raise DeriveError("this folder has several proof files; name one of them", str(target))
    return documents[0].main


def _single(documents: tuple[Document, ...] | list[Document], name: str, others: list[str]) -> Document:
    for document in documents:
        for theorem in document.theorems:
            if theorem.name == name:
                part = copy.copy(document)
                part.theorems, part.remarks = (theorem,), []
                return part
    known = [*others, *(theorem.name for document in documents for theorem in document.theorems)]
    raise DeriveError(f"there is no proof file or theorem called {name!r}; {_hint(name, known)}")


def _hint(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"did you mean {close[0]}?" if close else f"the names are {', '.join(known)}"


def _read(path: Path) -> str:
    try:
        return decode(path.read_bytes(), declared=True)
    except OSError as error:
        raise DeriveError(f"cannot read this file: {error.strerror}", str(path)) from None


def _parsed(source: str, path: Path) -> ast.Module:
    from .syntax import require_faithful

    tree = ast.parse(source, str(path))
    require_faithful(tree, source, str(path))
    return tree


def _forget(neighbours: Path, known: set[str]) -> list[Path]:
    """Drop the modules that a proof file imported from beside it: the next may mean others by the same names."""
    found = []
    for name, module in list(sys.modules.items()):
        if (top := name.partition(".")[0]) in known:
            continue
        file = getattr(module, "__file__", None)
        places = [file] if file else list(getattr(module, "__path__", ()))
        if any(Path(place).is_relative_to(neighbours / home) for place in places for home in (top, f"{top}.py")):
            found.append((name, Path(file or "")))
    for name, _ in found:
        # Python's cache goes by whole seconds, and could hide a quick edit.
        if cached := getattr(sys.modules.pop(name), "__cached__", None):
            with suppress(OSError):
                Path(cached).unlink()
    files = [file for _, file in found if file.suffix == ".py"]
    if files:
        from ..reader.documents.files import opened

        opened.get(set()).update(files)
    return files


def _run(path: Path) -> Document:
    from .document import Document, created
    from .theorem import Theorem

    made: list[tuple[str | None, Theorem | Document]] = []
    source, token, neighbours = _read(path), created.set(made), path.resolve().parent
    known = {name.partition(".")[0] for name in list(sys.modules)}
    sys.path.append(str(neighbours))
    try:
        try:
            with redirect_stdout(sys.stderr):  # standard output is for the report
                code = compile(_parsed(source, path), str(path), "exec", dont_inherit=True)
                exec(code, {"__name__": "__proof__", "__file__": str(path)})
        finally:
            imported = _forget(neighbours, known)
        for file in imported:
            _parsed(_read(file), file)
    except (Exception, SystemExit) as error:
        raise _located(error, str(path)) from None
    finally:
        sys.path.remove(str(neighbours))
        created.reset(token)

    own = [item for module, item in made if module == str(path)]
    document, *others = [item for item in own if isinstance(item, Document)] or [Document.implicit(path)]
    if others:
        raise others[0].place.error("a file has one Document")
    document.path, document.theorems = str(path), tuple(item for item in own if isinstance(item, Theorem))
    for k, theorem in enumerate(document.theorems):
        for earlier in document.theorems[:k]:
            if earlier.name == theorem.name:
                raise theorem.place.error(f"two theorems are called {theorem.name}; give one another name=")
            if earlier.main and theorem.main:
                raise theorem.place.error("a file has one main theorem")
    return document


def _located(error: BaseException, path: str) -> DeriveError:
    if isinstance(error, DeriveError) and error.path is not None:
        return error
    if isinstance(error, SyntaxError):
        return DeriveError(f"not valid Python: {error.msg}", error.filename or path, error.lineno or 1)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
    match error:
        case DeriveError():
            message = error.message
        case NameError(name=str(name)):
            message = f"unknown name {name!r}: declare it, or import it from derive"
        case SystemExit():
            message = "the file exits before it has been read to the end"
        case _:
            message = f"{type(error).__name__}: {' '.join(str(error).split())}"
    return DeriveError(message, path, lines[-1] if lines else 1)
