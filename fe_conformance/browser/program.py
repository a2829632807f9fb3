"""Finds the installed browser, and starts it with its DevTools protocol on a pair of pipes."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from fe_conformance.errors import AdapterFault

SETTING = "FE_CONFORMANCE_BROWSER"
LOG = "browser.log"

_INSTALLED = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "chrome", "msedge"),
    *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ("Chromium", "Google Chrome", "Microsoft Edge")),
    *(
        rf"%{folder}%\{program}"
        for program in (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
    ),
)

_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    # No name or address resolves. The project's files come through the pipe, so the browser needs no socket at all.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_UNATTENDED = (
    "--no-first-run",
    "--no-startup-window",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    # The address bar's own pages would cost more than the rest of the start.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "MediaRouter,OptimizationHints,Translate",
    # WebGL where there is no graphics card.
    "--enable-unsafe-swiftshader",
    # A canvas that the game has dropped is found by collecting garbage.
    "--js-flags=--expose-gc",
)


def find_browser() -> str:
    if named := os.environ.get(SETTING):
        if found := shutil.which(named):
            return os.path.abspath(found)
        raise AdapterFault(f"{SETTING} names {named!r}, which was not found or cannot be run")
    for name in _INSTALLED:
        if found := shutil.which(os.path.expandvars(name)):
            return os.path.abspath(found)
    raise AdapterFault(
        "no browser was found",
        "Install Chromium, Chrome or Edge, for instance with `apt install chromium`. "
        f"If one is installed in an unusual place, set {SETTING} to its program.",
    )


@contextlib.contextmanager
def profile_folder() -> Iterator[Path]:
    """It lies in the harness's scratch folder, which takes it along if this process is killed."""
    scratch = os.environ.get("FE_CONFORMANCE_SCRATCH")
    for left in Path(scratch).glob("browser-*") if scratch else ():
        shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="browser-", dir=scratch, ignore_cleanup_errors=True) as name:
        yield Path(name)


@contextlib.contextmanager
def started(program: str, profile: Path, *, headed: bool) -> Iterator[subprocess.Popen[bytes]]:
    """The process's `stdin` and `stdout` carry the protocol. The browser leaves by itself when they close."""
    argv = [program, "--remote-debugging-pipe", f"--user-data-dir={profile}", *_OFFLINE, *_UNATTENDED]
    argv += ["--auto-open-devtools-for-tabs", "--window-size=1500,1000"] if headed else ["--headless"]
    # Chromium refuses to start its sandbox as root.
    argv += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    # All that it writes stays in the profile. TMPDIR is relative, since it gets a socket whose path must be short.
    env = os.environ | {"TMPDIR": ".", "BREAKPAD_DUMP_LOCATION": str(profile)}
    process = _spawn(argv, profile, env)
    try:
        yield process
    finally:
        with contextlib.suppress(psutil.Error):
            for member in psutil.Process(process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    member.kill()
        process.kill()
        process.wait()


def _spawn(argv: list[str], profile: Path, env: dict[str, str]) -> subprocess.Popen[bytes]:
    with open(profile / LOG, "wb") as log:
        if sys.platform == "win32":
            import msvcrt

            (its_input, to_it), (from_it, its_output) = os.pipe(), os.pipe()
            handles = [msvcrt.get_osfhandle(end) for end in (its_input, its_output)]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            argv = [*argv, "--remote-debugging-io-pipes={},{}".format(*handles)]
            inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
            process = subprocess.Popen(argv, -1, None, subprocess.DEVNULL, log, log, env=env, startupinfo=inherited)
            os.close(its_input)
            os.close(its_output)
            process.stdin, process.stdout = os.fdopen(to_it, "wb"), os.fdopen(from_it, "rb")
            return process
        # It reads descriptor 3 and writes 4, and Popen cannot choose a child's descriptors.
        argv = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *argv]
        return subprocess.Popen(argv, -1, None, subprocess.PIPE, subprocess.PIPE, log, cwd=profile, env=env)
