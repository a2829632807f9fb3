"""Draws the steps of generated cases, keeping to the guards as it goes."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from fe_conformance.engine.chance import Chance
from fe_conformance.engine.keys import Keys
from fe_conformance.engine.state import Guards
from fe_conformance.engine.target import Target
from fe_conformance.engine.values import Draw, Undrawable, Values
from fe_conformance.errors import suggest
from fe_conformance.observers.base import Generator
from fe_conformance.spec.budget import BUDGET
from fe_conformance.spec.expansion import Expansion, check_arguments
from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.model import Operation
from fe_conformance.spec.patterns import Choice, Use
from fe_conformance.spec.schemas import validator
from fe_conformance.spec.scope import CHANCE
from fe_conformance.spec.written import Entry, Written, whole_numbers
from fe_conformance.steps import Json, Step

# Enough to meet a guard that one draw in ten meets, nine times in ten.
_TRIES = 22


class _Key(NamedTuple):
    kind: str
    fits: Callable[[Any], bool]


class Drawing(Expansion):
    def __init__(self, target: Target) -> None:
        super().__init__(target.constants)
        self._target, self._suite = target, (suite := target.suite)
        self._runnable = frozenset(target.setup.operations)
        written = suite.draws or any(pattern.body for pattern in suite.patterns.values())
        planned = suite.model.state.keys() - suite.model.observed.keys()
        self._guards = Guards(suite.model, target.constants, planned if written else ())
        self._values = Values()
        self._drawers: dict[str, dict[str, Draw]] = {
            name: {key: self._values.drawer(schema) for key, schema in operation.args.items()}
            for name, operation in suite.operations.items()
        }
        self._key_args = {
            name: {
                key: _Key(key if schema["key"] is True else schema["key"], validator(schema).is_valid)
                for key, schema in operation.args.items()
                if schema.get("key")
            }
            for name, operation in suite.operations.items()
        }
        self._plain = self._guards.idle and not written and not any(self._key_args.values())
        self._from_schemas_alone = {
            name: drawers
            for name, drawers in self._drawers.items()
            if self._plain and name in self._runnable and target.kit.generator is Generator
        }

    def new_case(self, random: Random, edges: float) -> None:
        target = self._target
        self._random, self._edges, self._work = random, edges, 0
        self._generator = target.kit.generator(target.setup, random, edges)
        self._values.new_case()
        self._keys, self._state = Keys(random), self._guards.initial
        self._made: dict[str, list[Json]] = {}
        self._per_case: Json = {CHANCE: Chance(random, edges, self)}
        for name, expression in self._suite.per_case.items():
            self._per_case[name] = expression.evaluate(self.seen_from({}), self.constants)
        self.own_steps_only = not self._suite.draws
        """Whether the case is as the Kit's generator made it, so that `Kit.legal` need not be asked."""

    def named(self, name: str, given: Json | None = None) -> list[Step]:
        """The steps of one operation or pattern."""
        if drawers := self._from_schemas_alone.get(name):
            random, edges = self._random, self._edges
            try:
                return [Step(name, {key: draw(random, edges) for key, draw in drawers.items()})]
            except Undrawable:
                pass  # The long way meets it too, and words it.
        pattern = self._suite.patterns.get(name)
        if pattern is None or name in self._suite.operations:
            return self._operation(self._suite.operations[name], None, {})
        if pattern.body is None:
            if not (method := self._method(name)):
                raise pattern.node.error(f"nothing makes the steps of {name!r}. Write them under `do`.")
            return self._generated(name, method())
        known, self.own_steps_only = self.seen_from(given or {}), False
        if not all(guard.evaluate(known, self.constants) for guard in pattern.guards):
            return []
        return list(self.expand(pattern.body, given or {}))

    def burst(self, name: str, rounds: int, alike: bool) -> list[Step]:
        """One operation or pattern many times over: the very same steps, or drawn anew with new keys."""
        if alike:
            steps, self.own_steps_only = self.named(name), False
            return steps + [step for step in steps * (rounds - 1) if self._take(step) is None]
        steps = []
        for self._keys.round in range(rounds):
            steps += self.named(name)
        self._keys.round = None
        return steps

    def seen_from(self, variables: Json) -> Json:
        return {**self._state, **self._per_case, **variables}

    def made_by(self, entry: Entry, variables: Json) -> list[Step]:
        if isinstance(entry, Use):
            known = self.seen_from(variables)
            return self.named(entry.pattern, {key: it(known, self.constants) for key, it in entry.values.items()})
        if isinstance(entry, Choice):
            return list(self.expand(self._random.choices(entry.options, entry.weights)[0], variables))
        assert isinstance(entry, Written)
        return self._operation(entry.operation, entry, variables)

    def _method(self, name: str) -> Callable[[], Any] | None:
        method = getattr(self._generator, name, None)
        return method if callable(method) else None

    def _generated(self, name: str, made: Json | list[Step] | None) -> list[Step]:
        steps = made if isinstance(made, list) else [] if made is None else [Step(name, made)]
        kept = [step for step in steps if step.op in self._runnable]
        kept = kept if self._plain else [step for step in kept if self._take(step) is None]
        self.own_steps_only &= len(kept) == len(steps)
        return kept

    def _take(self, step: Step) -> Expression | None:
        """Moves the state on, or gives the guard that refuses the step."""
        if self._plain:
            return None
        if isinstance(after := self._guards.after(self._state, step), Expression):
            return after
        self._state = after
        self._made.setdefault(step.op, []).append(step.args)
        for name, key in self._key_args[step.op].items():
            self._keys.note(key.kind, step.args[name])
        return None

    def _operation(self, operation: Operation, written: Written | None, variables: Json) -> list[Step]:
        name = operation.name
        given_nothing = written is None or not (written.args or written.whole or written.defaults or written.expect)
        if given_nothing and name not in self._suite.draws and (method := self._method(name)):
            return self._generated(name, method())
        # A draw may read state that only a guard makes sure of, so those that need no arguments come first.
        if not self.can(name):
            self.own_steps_only = False
            return []
        for _ in range(_TRIES if operation.args else 1):
            known = self.seen_from(variables) if written else {}
            args = self._arguments(operation, written.given(known, self.constants) if written else {}, written)
            step = Step(name, args, written.expect(known, self.constants) if written and written.expect else None)
            if self._take(step) is None:
                return [step]
        return []

    def can(self, name: str) -> bool:
        if name not in self._suite.operations:
            raise ValueError(f"there is no operation {name!r}. {suggest(name, self._suite.operations).rstrip('.')}")
        return name in self._runnable and (self._plain or self._guards.allows(self._state, name))

    def made(self, name: str) -> list[Json]:
        self.can(name)
        return list(BUDGET.walk(self._made.get(name, [])))

    def draw(self, name: str) -> Json:
        self.can(name)
        operation = self._suite.operations[name]
        self.spend(operation.node, 1)
        for _ in range(_TRIES):
            args = self._arguments(operation, {}, None)
            if not isinstance(self._guards.after(self._state, Step(name, args)), Expression):
                break
        return args

    def _arguments(self, operation: Operation, given: Json, written: Written | None) -> Json:
        draws = self._suite.draws.get(operation.name, {})
        args = dict(given)
        if missing := [key for key in operation.args if key not in given and key not in draws]:
            made = method() if (method := self._method(operation.name)) else None
            for key in missing:
                args[key] = made[key] if isinstance(made, dict) else self._from_schema(operation, key)
        if not (given or draws):
            return args
        known = self.seen_from({"args": args})
        for key, draw in draws.items():
            if key not in given:
                args[key] = whole_numbers(draw.evaluate(known, self.constants))
        check_arguments(operation, args, written.node if written and given else next(iter(draws.values())).node)
        return {key: args[key] for key in operation.args}

    def _from_schema(self, operation: Operation, name: str) -> Any:
        draw, key = self._drawers[operation.name][name], self._key_args[operation.name].get(name)
        try:
            if key is None:
                return draw(self._random, self._edges)
            return self._keys.draw(key.kind, lambda: draw(self._random, self._edges), key.fits)
        except Undrawable as error:
            fix = "Give it `examples`, or say how to draw it under `draw`."
            place = operation.node.get("args", {}).get(name)
            raise place.error(f"{operation.name}'s {name} cannot be drawn: {error}. {fix}") from None
