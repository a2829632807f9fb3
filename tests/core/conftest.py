import shutil

import pytest

from support import ROOT


@pytest.fixture
def bag(tmp_path):
    """The inventory example, with a fault planted."""
    shutil.copytree(ROOT / "examples" / "inventory", tmp_path, dirs_exist_ok=True)
    (tmp_path / "good.py").write_text(source := (tmp_path / "bag.py").read_text())
    (tmp_path / "bag.py").write_text(source.replace("return self.items[item]", "return min(self.items[item], 5)"))
    return tmp_path
