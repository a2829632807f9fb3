"""What the browser gets for each address: the project's files, the SDK, and nothing else."""

import mimetypes
import re
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlsplit

ORIGIN = "http://localhost"
"""No socket stands behind it. Browsers count it as secure, so the page has every API."""
HOME = f"{ORIGIN}/.fe/home"

_SDK = Path(__file__).parent.parent / "sdk"
_HOME_PAGE = b"""<!doctype html><title>fe-conformance</title><link rel="icon" href="data:,">
<script type="importmap">{"imports": {"fe-conformance": "/.fe/sdk/browser/index.mjs"}}</script><body>"""
# It goes on the first line, so that the page's own scripts keep their line numbers.
_WATCH = b"<script>frameElement?.watch?.(window); document.currentScript.remove()</script>"
_PROLOGUE = re.compile(rb"(?:\xef\xbb\xbf)?(?:(?:\s|<!--.*?-->)*+<!doctype[^>]*>)?", re.IGNORECASE | re.DOTALL)
# A game that is built with a bundler may leave the ending out of an import.
_ENDINGS = (".js", ".mjs", "/index.js")
# Not the machine's own table, which on Windows may call JavaScript plain text.
_TYPES = mimetypes.MimeTypes().types_map[True] | {".wasm": "application/wasm", ".cjs": "text/javascript"}


class Response(NamedTuple):
    status: int
    body: bytes = b""
    headers: dict[str, str] = {}


class Site:
    """`/` is the game's root. Under `/.fe/` lie the project as a whole, the SDK, and what the SDK may ask for."""

    def __init__(self, adapter: Path) -> None:
        adapter = adapter.resolve()
        self._project = Path.cwd().resolve() if adapter.is_relative_to(Path.cwd().resolve()) else adapter.parent
        self._root = self._adapter_folder = adapter.parent
        self._redirected: dict[Path, list[str]] = {}
        self.adapter_url = f"/.fe/project/{quote(adapter.relative_to(self._project).as_posix())}"

    def answer(self, url: str, *, is_document: bool) -> Response:
        address = urlsplit(url)
        path, query = unquote(address.path), dict(parse_qsl(address.query))
        if url == HOME:
            return _content(_HOME_PAGE, ".html")
        if path == "/.fe/root":
            return self._move_root(query.get("folder", ""))
        if path == "/.fe/redirect":
            return self._redirect(query.get("file", ""), query.get("name", ""))
        if file := self._file(path + "index.html" * path.endswith("/")):
            body = file.read_bytes()
            for name in self._redirected.get(file, ()):
                body = _redirected(body, name)
            if is_document and (prologue := _PROLOGUE.match(body)) and file.suffix in (".html", ".htm"):
                body = prologue[0] + _WATCH + body[prologue.end() :]
            return _content(body, file.suffix)
        for ending in _ENDINGS:
            if self._file(path + ending):
                return Response(307, headers={"Location": address.path + ending})
        print(f"The page asked for {path}, which is no file of the project.", file=sys.stderr, flush=True)
        return Response(404)

    def name_of(self, url: str) -> str:
        """A script's file, as the user would name it. It is empty for the SDK's."""
        file = self._file(unquote(urlsplit(url).path))
        return (
            "" if file is None or url.startswith(f"{ORIGIN}/.fe/sdk/") else file.relative_to(self._project).as_posix()
        )

    def _file(self, path: str) -> Path | None:
        places = (("/.fe/sdk/", _SDK, _SDK), ("/.fe/project/", self._project, self._project))
        for prefix, folder, limit in (*places, ("/", self._root, self._project)):
            if path.startswith(prefix):
                try:
                    file = (folder / path.removeprefix(prefix)).resolve()
                    return file if file.is_relative_to(limit.resolve()) and file.is_file() else None
                except (OSError, ValueError, RuntimeError):
                    return None
        return None

    def _move_root(self, folder: str) -> Response:
        root = (self._adapter_folder / folder).resolve()
        if not root.is_dir() or not root.is_relative_to(self._project):
            problem = f"page.root is {root}, which is no folder inside {self._project}"
            return Response(400, f"{problem}. The config's `cwd` says where the project starts".encode())
        self._root = root
        return Response(200, root.relative_to(self._project).as_posix().encode())

    def _redirect(self, path: str, name: str) -> Response:
        file = self._file(unquote(path))
        if file is None:
            return Response(400, f"{path[1:]} is no file of the project".encode())
        if _redirected(file.read_bytes(), name) == file.read_bytes():
            return Response(400, f"{path[1:]} declares no function {name} to redirect".encode())
        self._redirected.setdefault(file, []).append(name)
        return Response(200)


def _content(body: bytes, suffix: str) -> Response:
    kind = _TYPES.get(suffix.lower(), "application/octet-stream")
    headers = {
        "Content-Type": kind + "; charset=utf-8" * (kind.startswith("text/") or "javascript" in kind),
        "Cache-Control": "max-age=86400",
        # Every other kind of request is seen by the relay. A WebSocket is not, so the page itself must refuse it.
        "Content-Security-Policy": "connect-src http: https: data: blob:",
    }
    return Response(200, body, headers)


def _redirected(source: bytes, name: str) -> bytes:
    """Renames a function, and gives its name to one that calls the page's replacement. No line moves."""
    word = re.escape(name).encode()
    call = f'(...args) {{ return (globalThis.feRedirects?.["{name}"] ?? {name}$own).apply(this, args); }}'.encode()
    own = f"{name}$own".encode()

    def declaration(found: re.Match[bytes]) -> bytes:
        return found[0] if found["as_value"] else found[0] + call + b" " + found["head"] + b"$own"

    declared = rb"(?P<as_value>[=(:,][ \t]*)?\b(?P<head>(?:async\s+)?function\s+%s)(?=\s*\()" % word
    source = re.sub(declared, declaration, source)
    variable = rb"\b(?:const|let|var)\s+%s(?=\s*=)" % word
    return re.sub(variable, lambda found: found[0] + b" = function " + call + b", " + own, source)
