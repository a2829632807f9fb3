"""Chooses, of all that a crash could have left, the state that the case goes on with.

Trying a state here costs far less than a case of its own. Nothing is judged: the steps that follow show the harm.
"""

from fe_conformance.disk import Crash
from fe_conformance.observers.base import Link
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.source import NO_PLAN, make_offer
from fe_conformance.steps import Json, Reply

_TRIED_KEYS = 10
# No request of a case has this number, so these bytes are never mistaken for a case's own.
_NONCE = -1


class CrashSearch:
    def __init__(self, observer: CacheObserver, link: Link, kept: Json) -> None:
        self._observer, self._link, self._kept = observer, link, kept
        keys = list(observer.oracle.entries)[-_TRIED_KEYS:]
        self._offers = [make_offer(_NONCE, key._asdict() | {"size": 16, "fields": 1}) for key in keys]

    def leave_worst(self, args: Json) -> tuple[Reply, Json]:
        """Starts a new instance on the first state that does harm, or else on the one that the seed picks."""
        link = self._link
        recording = link.disk.recording()
        crashes = list(recording.crashes(power=args["power"], limit=args["states"], seed=args["seed"]))
        chosen = crashes[args["seed"] % len(crashes)] if crashes else None
        for crash in filter(self._does_harm, crashes):
            # A real crash ends the process too, which a lock file with its id in it may rely on.
            link.kill()
            if self._does_harm(crash):
                chosen = recording.reduce(crash, self._does_harm)
                break
        files = chosen.files if chosen else link.disk.files()
        if (reply := link.recover(files, self._kept, may_raise=True)).error:
            link.kill()
        seen = {"struck": bool(chosen), "restarted": True, "states": len(crashes)}
        return reply, seen | ({"trace": recording.json(chosen)} if chosen else {})

    def _does_harm(self, crash: Crash) -> bool:
        """Whether something raises, a get gives wrong bytes, or an entry that was lost is not cached again."""
        link, missing = self._link, self._offers
        started = link.recover(crash.files, self._kept, may_raise=True)
        for _ in range(self._observer.setup.params["setbacks_per_fault"] + 2):
            if started.error:
                break
            replies = [(offer, link.call("get", offer.request)) for offer in missing]
            for offer, reply in replies:
                if reply.result != offer.in_base64 and self._observer.origin(offer.key, reply.result) != "earlier":
                    return True
            if not (missing := [offer for offer, reply in replies if ["fetch"] in reply.effects]):
                return False
            if link.call("close", NO_PLAN).error:
                break
            started = link.begin(self._kept, may_raise=True)
        link.kill()
        return True
