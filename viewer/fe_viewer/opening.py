"""What `fe-conformance view` does with a case or a results folder."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from fe_conformance.engine.cases import Case, load_case
from fe_conformance.errors import UserError
from fe_conformance.spec.json_file import write_atomically
from fe_viewer import picture
from fe_viewer.film import Film
from fe_viewer.results import REPORT_NAME, Failure, read_failures
from fe_viewer.toolkit import words
from fe_viewer.window.chooser import Chooser
from fe_viewer.window.player import Player
from fe_viewer.window.rerun import Rerun
from fe_viewer.window.shell import Shell

_LISTED = 20
_SIGNATURES = {"png": (b"\x89PNG\r\n\x1a\n",), "gif": (b"GIF87a", b"GIF89a")}


def view(path: Path, *, png: Path | None, gif: Path | None, step: int | None, rerun: Rerun) -> Iterator[str]:
    """Writes the pictures that are asked for, or else opens the window. Yields what to tell the user."""
    if not path.exists():
        raise UserError(f"{path}: there is no such case or results folder. `fe-conformance run` writes them.")
    if path.is_dir() or path.name == REPORT_NAME:
        folder = path if path.is_dir() else path.parent
        failures = read_failures(folder)
        if not (png or gif or step is not None):
            if failures:
                Shell(Chooser(folder, failures, rerun)).run()
            else:
                yield f"Nothing failed in {folder}, so there is no case to view."
            return
        path = _only(folder, failures)
    case = load_case(path)
    index = _index(case, step)
    if png or gif:
        yield from _write(Film(case), index, png, gif)
    else:
        Shell(Player(case, partial(rerun, case, path), index)).run()


def _only(folder: Path, failures: list[Failure]) -> Path:
    if len(failures) == 1:
        return failures[0].path
    paths = [str(failure.path) for failure in failures[:_LISTED]] + ["and more"] * (len(failures) > _LISTED)
    told = f"--png, --gif and --step need one case, and {folder} has {words.count(len(failures), 'failure')}."
    raise UserError("\n  ".join([told + " Name one:" * bool(paths), *paths]))


def _index(case: Case, step: int | None) -> int | None:
    if step is not None and not 1 <= step <= len(case.steps):
        raise UserError(f"--step {step}: this case has {words.count(len(case.steps), 'step')}, counted from 1.")
    return None if step is None else step - 1


def _write(film: Film, index: int | None, png: Path | None, gif: Path | None) -> Iterator[str]:
    if png and gif and png.resolve() == gif.resolve():
        raise UserError(f"--png and --gif both name {png}. Give each a file of its own.")
    for kind, path in (("png", png), ("gif", gif)):
        if path:
            _require_room(path, kind)
    index, total = film.failure if index is None else index, len(film.case.steps)
    if png:
        write_atomically(png, picture.png(film, index))
        yield f"Wrote {png}: step {index + 1:,} of {total:,}." if total else f"Wrote {png}."
    if gif:
        write_atomically(gif, picture.gif(film, index))
        first = picture.gif_steps(index).start
        yield f"Wrote {gif}: steps {first + 1:,} to {index + 1:,} of {total:,}." if total else f"Wrote {gif}."
    if film.problem:
        yield film.problem


def _require_room(path: Path, kind: str) -> None:
    """A slip of the shell's completion must not cost a source file, so only a picture of this kind is replaced."""
    try:
        if not path.exists():
            return
        if path.is_file():
            with path.open("rb") as file:
                if file.read(8).startswith(_SIGNATURES[kind]):
                    return
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from None
    raise UserError(
        f"{path} exists and is not a {kind.upper()} picture, so nothing was written. "
        f"Name a new file, such as failure.{kind}."
    )
