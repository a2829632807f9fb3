"""The examples in C# and C, whose bakers call their standard libraries and know nothing of the harness."""

import shutil
import subprocess
import sys

import pytest

from support import ROOT, check, ids_with, problems, program

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the kernel's watch"),
    pytest.mark.usefixtures("unshrunk"),
]

CS_PUBLISH = """if (File.Exists(destination)) File.Replace(temporary, destination, null);
            else MoveOrReplace(temporary, destination);"""
C_COPY = """
static int copy(const char *from, const char *to) {
    FILE *source = fopen(from, "rb"), *target = fopen(to, "wb");
    if (!target) return -1;
    for (int byte; (byte = fgetc(source)) != EOF;) fputc(byte, target);
    return fclose(target);
}
int main("""

# The invariant that breaks, the scenario that shows it, and the replacements in each language.
FAULTS = {
    "deletes first": (
        "pak.atomic",
        "power-cuts",
        {CS_PUBLISH: "File.Delete(destination); File.Move(temporary, destination);"},
        {"rename(temporary, destination)": "(remove(destination), rename(temporary, destination))"},
    ),
    "copies over": (
        "pak.atomic",
        "power-cuts",
        {CS_PUBLISH: "File.Copy(temporary, destination, true);"},
        {"rename(temporary, destination)": "copy(temporary, destination)", "int main(": C_COPY},
    ),
    "skips the sync": (
        "pak.power_cut",
        "power-cuts",
        {"file.Flush(flushToDisk: true);": ""},
        {"if (fsync(fileno(file))) return -1;": ""},
    ),
    "skips validation": (
        "pak.validate",
        "every-write",
        {"!File.ReadAllBytes(temporary).SequenceEqual(pak)": "pak == null"},
        {"done = done && is_sound(temporary, count);": ""},
    ),
}


def build(language, folder, changes):
    """Gives the settings that run it."""
    shutil.copytree(ROOT / "examples" / f"{language}-baker", folder, dirs_exist_ok=True)
    source = folder / ("baker.c" if language == "c" else "Baker.cs")
    text = source.read_text()
    for old, new in changes.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    source.write_text(text)
    if language == "c":
        subprocess.run([program("cc"), "-O2", "-o", "baker", "baker.c"], cwd=folder, check=True)
        return {"impl": str(folder / "adapter.py")}
    subprocess.run([program("mcs"), "-out:baker.exe", *folder.glob("*.cs")], cwd=folder, check=True)
    return {"command": [program("mono"), str(folder / "baker.exe")]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "untried"), [("csharp", {"pak.preserve", "pak.cleanup", "pak.cancel"}), ("c", set())]
)
def test_a_sound_baker_conforms(language, untried, tmp_path):
    verdict = check(suites=["pak"], **build(language, tmp_path, {}))
    assert (problems(verdict), verdict.report.exit_code) == ([], 0)
    promised = {"pak.atomic", "pak.power_cut", "pak.validate", "pak.preserve", "pak.cleanup", "pak.cancel"}
    assert promised - ids_with(verdict, "passed") == untried


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("language", ["csharp", "c"])
def test_a_fault_in_publishing_is_caught(language, fault, tmp_path):
    invariant, scenario, in_csharp, in_c = FAULTS[fault]
    settings = build(language, tmp_path, in_c if language == "c" else in_csharp)
    verdict = check(suites=["pak"], scenarios=[scenario], **settings)
    assert invariant in ids_with(verdict, "failed"), problems(verdict)
    assert not verdict.report.faults
