"""All use of Hypothesis: it draws values from a schema, and shrinks the numbers and texts of a case together.

Its own source of choices mixes in constants from whichever modules the process has loaded, so that a seed would give
other cases in another worker. Both jobs therefore run on a backend, its documented way to take choices from elsewhere.
"""

import contextlib
import json
import math
import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any, ClassVar

import hypothesis
import msgspec
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

from fe_conformance.engine import scalars
from fe_conformance.engine.dialect import draft_7, in_python
from fe_conformance.spec.json_file import read_number
from fe_conformance.spec.schemas import validator
from fe_conformance.steps import Json

_SURROGATES = range(0xD800, 0xE000)
_READ = msgspec.json.Decoder(float_hook=read_number).decode


class _Chance(PrimitiveProvider):
    """Makes the choices for one value."""

    lifetime = "test_case"
    random: ClassVar[Random]

    def __init__(self, data: Any, /) -> None:
        super().__init__(data)
        self._edges = self.random.choice((0.05, 0.25, 0.5))
        self._numbers: deque[int] = deque(maxlen=6)
        # Collections go on for as long as a likely boolean is true. Some values are to be short, and a few long.
        self._stop = self.random.choice((3, 3, 3, 1.5, 1.5, 1.5, 1, 1, 1, 0.1))
        self._booleans = 0

    def draw_boolean(self, p: float = 0.5) -> bool:
        self._booleans += 1
        if 0.5 < p < 1:
            p = max(0.4, 1 - (1 - p) * (self._stop if self._booleans < 60 else 3))
        return self.random.random() < p

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
        low, high = -math.inf if min_value is None else min_value, math.inf if max_value is None else max_value
        # A small range from 0 is mostly a choice between alternatives, each of which deserves its share.
        if low == 0 and high < 16:
            return self.random.randint(0, int(high))
        return int(scalars.integers(low, high, self._numbers)(self.random, self._edges))

    def draw_float(self, *, min_value: float = -math.inf, max_value: float = math.inf, **_: Any) -> float:
        # Hypothesis stands the largest double in for a missing bound.
        low, high = -math.inf if min_value < -1e308 else min_value, math.inf if max_value > 1e308 else max_value
        return float(scalars.floats(low, high)(self.random, self._edges))

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 2**32) -> str:
        if not (count := len(intervals)):
            return ""
        text = scalars.texts(min_size, max_size if max_size < 2**20 else None)(self.random, self._edges)
        # The few characters of a pattern's class are drawn evenly.
        codes = (ord(it) if count > 256 and it in intervals else intervals[self.random.randrange(count)] for it in text)
        return "".join(chr(intervals[0] if code in _SURROGATES else code) for code in codes)

    def draw_bytes(self, min_size: int = 0, max_size: int = 2**32) -> bytes:
        return self.random.randbytes(self.random.randint(min_size, min(max_size, min_size + 8)))


class _Replay(PrimitiveProvider):
    """Gives the values that are known to fail, which is how shrinking starts from them."""

    lifetime = "test_case"
    values: ClassVar[Sequence[Any]]

    def __init__(self, data: Any, /) -> None:
        super().__init__(data)
        self._rest = iter(self.values)

    def _next(self, *_: Any, **__: Any) -> Any:
        return next(self._rest)

    draw_boolean = draw_integer = draw_float = draw_string = draw_bytes = _next


AVAILABLE_PROVIDERS.update({"fe-chance": _Chance, "fe-replay": _Replay})


@contextlib.contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """Hypothesis would keep its tables of characters in the user's project."""
    with tempfile.TemporaryDirectory(prefix="hypothesis-") as home, warnings.catch_warnings(action="ignore"):
        set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _run(strategy: st.SearchStrategy[Any], visit: Callable[[Any], None], backend: str, count: int) -> None:
    # Hypothesis reads this function's source at every run, so it is kept to a line.
    def test(value: Any) -> None:
        visit(value)

    # Whatever is left out would come from the settings of the user's own tests.
    settings = hypothesis.settings(
        backend=backend,
        max_examples=count,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    hypothesis.seed(0)(settings(hypothesis.given(strategy)(test)))()


@lru_cache(64)
def _strategy(schema: str) -> st.SearchStrategy[Any]:
    return _build(draft_7(json.loads(schema), in_python))


def _build(schema: Any) -> st.SearchStrategy[Any]:
    """The library works out a record's fields anew for each value, which is slow, so it gets only what is inside."""
    from hypothesis_jsonschema import from_schema

    rest = schema.keys() - {"type"} if isinstance(schema, dict) else None
    if rest == {"anyOf"}:
        return st.one_of([_build(it) for it in schema["anyOf"]])
    if rest == {"properties", "required", "additionalProperties"} and schema["additionalProperties"] is False:
        fields = {name: _build(it) for name, it in schema["properties"].items() if it is not False}
        if schema.get("type") == "object" and fields.keys() >= set(schema["required"]):
            records = st.fixed_dictionaries({name: fields.pop(name) for name in schema["required"]}, optional=fields)
            return records.map(lambda it: {name: it[name] for name in schema["properties"] if name in it})
    if rest and rest - {"minItems", "maxItems"} == {"items"} and schema.get("type") == "array":
        item = _build(schema["items"])
        if not item.is_empty:
            return st.lists(item, min_size=schema.get("minItems", 0), max_size=schema.get("maxItems"))
    # The backend leaves out what UTF-8 cannot encode, which spares Hypothesis a walk through all of Unicode.
    return from_schema(schema, codec=None)


def draw_values(schema: Json, count: int, random: Random) -> list[Any]:
    """Up to `count` values that fit, the simplest first. Raises ValueError for a schema that it cannot read."""
    drawn: list[Any] = []
    _Chance.random = Random(random.getrandbits(64))
    with _leaving_no_trace():
        try:
            _run(_strategy(json.dumps(schema)), drawn.append, "fe-chance", count)
        except Unsatisfiable:
            return []
        except Exception as error:  # The library meets a schema that is beyond it with errors of any kind.
            raise ValueError((str(error) or repr(error))[:200].rstrip(".")) from None
    return list(filter(validator(schema).is_valid, _READ(json.dumps(drawn))))


class _StillFails(Exception):
    pass


def shrink_together(values: Sequence[Any], schemas: Sequence[Json], fails: Callable[[list[Any]], bool]) -> None:
    """Calls `fails` with ever simpler numbers and texts, and last of all with the simplest at which it was true.

    It must be true of `values`, give the same answer each time, and not raise.
    """

    def visit(simpler: tuple[Any, ...]) -> None:
        if fails([read_number(it) if isinstance(it, float) else it for it in simpler]):  # type: ignore[arg-type]
            raise _StillFails

    _Replay.values = values
    with _leaving_no_trace(), contextlib.suppress(_StillFails):
        _run(st.tuples(*map(_like, values, schemas)), visit, "fe-replay", 2)


def _like(value: Any, schema: Json) -> st.SearchStrategy[Any]:
    """A strategy that makes exactly one choice, which can be this value."""
    if isinstance(value, str):
        return st.text(st.characters(exclude_categories=["Cs"]), min_size=min(len(value), schema.get("minLength", 0)))
    low, high = scalars.bounds(schema)
    low, high = min(low, value), max(high, value)
    if isinstance(value, float):
        return st.floats(float(max(low, -1e308)), float(min(high, 1e308))) if abs(value) < 1e308 else st.floats()
    return st.integers(None if low == -math.inf else math.ceil(low), None if high == math.inf else math.floor(high))
