from pathlib import Path

from fe_conformance.adapter.platform import join_command
from fe_conformance.errors import UserError, suggest
from fe_conformance.report.text import printable
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.json_file import write_atomically
from fe_conformance.starters import LANGUAGES


def init(folder: Path, *, suite: str, lang: str = "python") -> None:
    if lang not in LANGUAGES:
        raise UserError(f"There is no SDK for {lang!r}. {suggest(lang, LANGUAGES)} For others, see docs/protocol.md.")
    files = LANGUAGES[lang](Catalog().suite(suite).name)
    if taken := [str(folder / name) for name in files if (folder / name).exists()]:
        raise UserError(f"{taken[0]} exists, so nothing was written. Choose another folder.")
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
    written = ", ".join(sorted({name.partition("/")[0] + "/" * ("/" in name) for name in files}))
    steps = [join_command(["cd", str(folder)]), "fe-conformance doctor", "fe-conformance run"]
    print(printable("\n  ".join([f"Wrote {written}. Next:", *steps[folder == Path() :]])))
