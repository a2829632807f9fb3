"""Reads and writes whole files, such as the versioned JSON of cases and reports."""

import os
import re
from pathlib import Path
from typing import TypeVar

import msgspec

from fe_conformance.errors import UserError

# A whole sweep of an implementation that re-bakes in every frame is the largest real case.
MAX_JSON_BYTES = 1 << 30

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


def read_number(text: str) -> float:
    """Some languages and editors have only floats, and write 5.0 for 5."""
    number = float(text)
    if abs(number) == float("inf"):
        raise ValueError(f"{text} is out of range")
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def read_text(path: Path, limit: int) -> str:
    try:
        if not path.is_file():
            raise UserError(f"{path}: there is no such file.")
        if (size := path.stat().st_size) > limit:
            raise UserError(f"{path}:1: the file has {size:,} bytes, and the limit is {limit:,}.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None


def read_versioned(path: Path, shape: type[T], kind: str, newest: int) -> T:
    text = read_text(path, MAX_JSON_BYTES)
    try:
        version = msgspec.json.decode(text, type=_Versioned).format
        if version > newest:
            raise UserError(
                f"{path}: this {kind} has format {version}, and this release reads up to {newest}. "
                "Upgrade fe-conformance."
            )
        return msgspec.json.Decoder(shape, float_hook=read_number).decode(text)
    except msgspec.ValidationError as error:
        raise UserError(f"{path}: this is not a {kind} file: {error}.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(byte[1]) if byte else None) + 1
        raise UserError(f"{path}:{line}: this {kind} file is cut short or is not JSON: {error}.") from None


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from None
