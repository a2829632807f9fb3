from pathlib import Path

from fe_conformance.adapter.platform import join_command
from fe_conformance.errors import UserError, suggest
from fe_conformance.report.text import printable
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.json_file import write_atomically
from fe_conformance.starters import LANGUAGES
from fe_conformance.starters.own import own_suite


def init(folder: Path | None, *, suite: str | None = None, new_suite: str | None = None, lang: str = "python") -> None:
    if lang not in LANGUAGES:
        raise UserError(f"There is no SDK for {lang!r}. {suggest(lang, LANGUAGES)} For others, see docs/protocol.md.")
    if suite is not None and new_suite is None:
        files = LANGUAGES[lang](Catalog().suite(suite).name)
    elif new_suite is not None and suite is None:
        files = own_suite(new_suite, lang)
    else:
        raise UserError(
            f"Give either --suite, with one of {', '.join(Catalog().names)}, or --new-suite with a name of your own."
        )
    folder = folder or Path(suite or new_suite or "")
    if taken := [str(folder / name) for name in files if (folder / name).exists()]:
        raise UserError(f"{taken[0]} exists, so nothing was written. Choose another folder.")
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
    written = ", ".join(sorted({name.partition("/")[0] + "/" * ("/" in name) for name in files}))
    steps = [join_command(["cd", str(folder)]), "fe-conformance doctor", "fe-conformance run"]
    steps += ["fe-conformance mutants"] * bool(new_suite)
    print(printable("\n  ".join([f"Wrote {written}. Next:", *steps[folder == Path() :]])))
