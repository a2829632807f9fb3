"""The disk's steps for a spec in YAML: failed calls, a full disk, damage, kills and power cuts."""

import os
from collections.abc import Callable
from typing import Any, cast

from fe_conformance.disk import Disk, Fail, Full, Plan
from fe_conformance.disk.calls import printable
from fe_conformance.disk.damage import damage, listing
from fe_conformance.disk.summary import summary
from fe_conformance.hosts.base import Host, Performed
from fe_conformance.hosts.crashing import Crashing
from fe_conformance.hosts.link import Link
from fe_conformance.steps import Facts, Json, Reply, Step

_NOTHING: Json = {"calls": 0, "struck": False, "escaped": [], "bytes": None}


class DiskHost(Host):
    _armed: Step | None = None
    """The fault that the next step will meet."""
    _mark = 0
    """Where in the trace the last step began."""

    def drives(self, step: Step) -> bool:
        """Each step's calls are wanted, and a watched adapter waits for the harness at each of them anyway."""
        return True

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        seen = seen if isinstance(seen, dict) else {}
        facts = {"disk": {name: seen.get("disk", {}).get(name, usual) for name, usual in _NOTHING.items()}}
        return facts | {"crash": seen["crash"]} if "crash" in seen else facts

    def around(self, step: Step, link: Link, perform: Callable[[Link], Performed]) -> Performed:
        disk, armed, self._armed = link.disk, self._armed, None
        fault = _fault(armed) if armed else None
        trace, mark = disk.calls, len(disk.calls)
        with disk.before_each(fault):
            reply, seen = perform(link if not armed or armed.args["at_start"] else cast(Link, _SparingStarts(link)))
        # Settling starts a new trace.
        self._mark = mark = mark if disk.calls is trace else 0
        own = seen if isinstance(seen, dict) else {}
        found: Json = {"calls": len(disk.calls) - mark, "struck": bool(own.get("damage", {}).get("struck"))}
        if fault and fault.struck:
            found["struck"], own = True, own | {"trace": disk.json(mark, fault.struck, "failure")}
        elif found["calls"]:
            own = {"trace": summary(disk.calls[mark:])} | own
        if step.op == "settle":
            found["bytes"] = sum(listing(link.directory).values())
        if escaped := _escaped(link):
            found["escaped"] = escaped
        # A suite's own driver may record something that is no mapping, and its observer must get that as it is.
        return reply, own | {"disk": found} if seen is None or isinstance(seen, dict) else seen

    def perform(self, step: Step, link: Link) -> Performed:
        if step.op in ("kill_midway", "cut_power"):
            with link.disk.before_each(None):
                return Crashing(self.hosts, self.setup, link, step).run(self._mark)
        if step.op == "damage_file":
            done: Json = {}
            reply, seen = self.hosts.restart(link, clean=True, between=lambda: _damage(link, step, done), last=False)
            return reply, seen | {"damage": done}
        if step.op == "settle":
            link.disk.settle()
        else:
            self._armed = step
        return Reply(), None


class _SparingStarts:
    """A link on which an instance starts with no fault. Most suites give a start-up no way to report one."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def __getattr__(self, name: str) -> Any:
        return getattr(self._link, name)

    def begin(self, *args: Any, **options: Any) -> Reply:
        disk: Disk = self._link.disk
        with disk.before_each(None):
            return self._link.begin(*args, **options)


def _fault(armed: Step) -> Plan | Full:
    args = armed.args
    return Full(args["room"]) if armed.op == "fill_disk" else Plan(args["call"], Fail(part=args["part"]))


def _damage(link: Link, step: Step, done: Json) -> None:
    done |= damage(link.directory, **step.args)
    link.disk.settle()


def _escaped(link: Link) -> list[str]:
    found, folder, way = [], str(link.enclosure), link.directory.relative_to(link.enclosure).parts
    for depth, name in enumerate(way):
        above = "../" * (len(way) - depth)
        found += [above + printable(it) for it in os.listdir(folder) if it != name] if os.path.isdir(folder) else []
        folder = os.path.join(folder, name)
    return sorted(found)
