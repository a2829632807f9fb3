"""Searches for the invariants that catch one mutant."""

import msgspec
from msgspec.structs import replace

from fe_conformance.engine.cases import Case
from fe_conformance.engine.job import Job, Mutant, tasks_of
from fe_conformance.engine.runner import open_runner, replay_case
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import AdapterSettings
from fe_conformance.spec.model import EFFORTS


class Catch(msgspec.Struct):
    mutant: Mutant
    caught_by: list[str] = []
    cases: dict[str, Case] = {}
    """The shrunk case of each invariant that the mutant is meant to break."""
    faults: list[str] = []
    unearned: list[str] = []
    """Those of `cases` that the project's own implementation fails too."""

    @property
    def missed_by(self) -> list[str]:
        return [id for id in self.mutant.breaks if id not in self.cases]


def hunt(mutant: Mutant, job: Job, catalog: Catalog) -> Catch:
    """Runs one profile's scenarios at quick effort, and goes further only for an invariant that has not caught it."""
    project, own = job, job.settings.mutants.get(mutant.name)
    adapter = own or AdapterSettings(f"mutant:{mutant.name}")
    settings = replace(job.settings, adapter=adapter, adapters={}, known_failures=[])
    job = replace(job, settings=settings, params={mutant.suite: job.params[mutant.suite]})
    suite = catalog.suite(mutant.suite)
    tasks = [task for task in tasks_of(job, catalog) if task.scenario and not task.saved]
    catch = Catch(mutant)
    surveyed = None
    # A quick run samples the sweeps, and so could never judge an invariant over a whole one.
    furthest = max(EFFORTS.index(settings.effort), int(any(suite.invariants[id].over for id in mutant.breaks)))
    with open_runner(job, catalog) as runner:
        for effort in EFFORTS[: furthest + 1]:
            for task in sorted(tasks, key=lambda task: suite.scenarios[task.scenario].kind == "sweep"):
                surveying = effort == "quick" and surveyed in (None, task.profile)
                overs = [suite.invariants[id].over for id in catch.missed_by]
                if not surveying and all(over and task.scenario not in over for over in overs):
                    continue
                outcome = runner.run(task, effort=effort, only=catch.missed_by)
                surveyed = surveyed or (task.profile if outcome.claimed else None)
                catch.cases |= {id: outcome.failures[id] for id in catch.missed_by if id in outcome.failures}
                catch.caught_by = sorted({*catch.caught_by, *outcome.failures})
                catch.faults += [fault.detail for fault in outcome.faults]
    if own and project.settings.adapter_for(mutant.suite).label:
        catch.unearned = [id for id, case in catch.cases.items() if id in replay_case(case, project, catalog).failures]
    return catch
