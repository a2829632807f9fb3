import json
from pathlib import Path

import pytest

from fe_conformance.cli.init import init
from support import program, write

DEBIAN_CRATES = Path("/usr/share/cargo/registry")


@pytest.fixture
def start(tmp_path, tmp_path_factory, worker_id):
    """Writes a starter, and gives its folder."""

    def start(lang, init=init, **flags):
        program({"csharp": "mcs", "rust": "cargo", "node": "node"}.get(lang, "python3"))
        init(folder := tmp_path / "my game", lang=lang, **flags)
        if lang == "rust":
            # All workers share one folder, so that serde is built once. Give each test a suite of its own.
            base = tmp_path_factory.getbasetemp()
            (target := (base if worker_id == "master" else base.parent) / "cargo").mkdir(exist_ok=True)
            (folder / "target").symlink_to(target)
            if any(DEBIAN_CRATES.glob("serde_json-*")):
                offline = (
                    f"source.crates-io.replace-with = 'here'\nsource.here.directory = {json.dumps(str(DEBIAN_CRATES))}"
                )
                write(tmp_path, ".cargo/config.toml", offline)
        return folder

    return start


@pytest.fixture
def edit():
    def edit(path, old, new):
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1, old
        path.write_text(text.replace(old, new), encoding="utf-8")

    return edit
