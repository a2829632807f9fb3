"""One stay in a zone: what the grid should hold, and how a grid that was read differs from that."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.fog.oracle import Tiles, count
from fe_conformance.observers.fog.zone import Zone
from fe_conformance.steps import Json, Reply

States = NDArray[np.uint8]
"""Indexed [y, x]: 0 unexplored, 1 explored, 2 visible, or ILLEGAL."""

ILLEGAL = 3
_NO_MISTAKES = dict.fromkeys(("illegal", "wrongly_visible", "wrongly_hidden", "forgotten", "invented", "vanished"), 0)


@dataclass
class Visit:
    zone: Zone
    x: float
    y: float
    radius: int
    visible: Tiles
    explored: Tiles
    """`visible` and `explored` are what the grid should hold."""
    own_sight: bool
    """`visible` is only the most that may be seen, until a grid says which part of it is."""
    two_states: bool
    passed_by: Tiles | None = None
    """With `own_sight`, what may have been seen from places at which the grid was not read."""
    rooms: list[list[int]] = field(default_factory=list)
    held_back: list[Tiles] = field(default_factory=list)
    """The changes that the store's failure excused. A flush owes them once it works again."""
    states: States | None = None
    """The last grid read."""
    undisturbed: bool = True
    """The store has done nothing since the first move that no read has followed."""
    unmerged: bool = False
    """The save could not be read, so its tiles may turn up at any time."""
    changed_at: float | None = None
    """When the oldest change that no write has followed was made."""
    active_at: float = 0
    moving_since: float = 0
    saved_at: float | None = None
    resumed: bool = False

    @property
    def expected(self) -> States:
        return self.explored.view(np.uint8) + (self.visible & self.explored).view(np.uint8)

    def look(self, visible: Tiles) -> None:
        if not self.own_sight:
            self.explored |= visible
        elif self.zone.unread_moves:
            self.passed_by = self.visible if self.passed_by is None else self.passed_by | self.visible
        self.visible = visible

    def take_own_sight(self, states: States, reach: Tiles) -> None:
        """The first grid after a move says what is in sight, and a later one must say the same."""
        if self.zone.unread_moves or self.states is None:
            self.visible = reach & (states == 2)
            self.explored |= self.visible
        if self.passed_by is not None:
            self.explored |= self.passed_by & (states > 0)
            self.passed_by = None

    def parse(self, reply: Reply) -> States | None:
        """None unless there is one character for each tile."""
        if reply.error or len(reply.result) != self.explored.size:
            return None
        characters = np.frombuffer(reply.result.encode("ascii", "replace"), np.uint8)
        states = characters.reshape(self.explored.shape) - ord("0")
        if self.two_states:
            states += (states == 1) & self.visible
        return states if states.max() <= ILLEGAL else np.minimum(states, ILLEGAL)

    def allow_late_tiles(self, states: States) -> None:
        """Takes in those that an unmerged save may have brought."""
        if self.zone.unsure:
            self.explored |= states > 0
            self.zone.known |= states == 1
        else:
            self.explored |= (states > 0) & self.zone.known

    def grid_facts(self, text: str, states: States | None, expected: States) -> Json:
        grid = {**_NO_MISTAKES, "size": len(text), "expected_size": expected.size, "visible": count(self.visible)}
        if states is None or states.tobytes() == expected.tobytes():
            return grid
        explored, visible = states > 0, states == 2
        return grid | {
            "illegal": count(states == ILLEGAL),
            "visible": count(visible),
            "wrongly_visible": count(visible > self.visible),
            "wrongly_hidden": count(self.visible > visible),
            "forgotten": count(self.explored > explored),
            "invented": count(explored > self.explored),
            "vanished": 0 if self.states is None else count((self.states > 0) > explored),
        }
