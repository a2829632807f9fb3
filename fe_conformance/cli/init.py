import json
import os
from collections.abc import Sequence
from pathlib import Path

from fe_conformance.adapter.platform import join_command
from fe_conformance.errors import UserError, suggest
from fe_conformance.report.text import printable
from fe_conformance.spec.catalog import Catalog, read_specs
from fe_conformance.spec.find import CONFIG_NAME
from fe_conformance.spec.json_file import write_atomically
from fe_conformance.starters import LANGUAGES
from fe_conformance.starters.compiled import COMPILED, conforms
from fe_conformance.starters.own import own_suite


def init(
    folder: Path | None,
    *,
    suite: str | None = None,
    new_suite: str | None = None,
    lang: str = "python",
    specs: Sequence[str] = (),
) -> None:
    if lang not in (known := [*LANGUAGES, *COMPILED]):
        raise UserError(f"There is no SDK for {lang!r}. {suggest(lang, known)} For others, see docs/protocol.md.")
    if specs and not (suite and lang in COMPILED):
        raise UserError(
            "--specs is for the typed stubs of a suite that you have: add --suite, and --lang csharp or rust."
        )
    folder, blank = folder or Path(suite or new_suite or ""), False
    if suite is not None and new_suite is None and lang in COMPILED:
        files, blank = COMPILED[lang](Catalog(read_specs(specs)).suite(suite)), not conforms(suite, lang)
        places = [Path(os.path.relpath(it, folder)).as_posix() for it in specs]
        files[CONFIG_NAME] += f"specs: {json.dumps(places, ensure_ascii=False)}\n" * bool(specs)
    elif suite is not None and new_suite is None:
        files = LANGUAGES[lang](Catalog().suite(suite).name)
    elif new_suite is not None and suite is None:
        files = own_suite(new_suite, lang)
    else:
        raise UserError(
            f"Give either --suite, with one of {', '.join(Catalog().names)}, or --new-suite with a name of your own."
        )
    if taken := [str(folder / name) for name in files if (folder / name).exists()]:
        raise UserError(f"{taken[0]} exists, so nothing was written. Choose another folder.")
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
    written = ", ".join(sorted({name.partition("/")[0] + "/" * ("/" in name) for name in files}))
    steps = [join_command(["cd", str(folder)]), "fe-conformance doctor", "fe-conformance run"]
    steps += ["fe-conformance mutants"] * bool(new_suite)
    print(
        printable(
            "\n  ".join(
                [
                    f"Wrote {written}. {'Fill in the methods, and then' if blank else 'Next'}:",
                    *steps[folder == Path() :],
                ]
            )
        )
    )
