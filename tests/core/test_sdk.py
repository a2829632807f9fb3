import json

from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.sdk.adapter import in_base64
from fe_conformance.sdk.clock import Clock
from fe_conformance.sdk.loop import _encode_result
from support import check, write

texts = st.text() | st.text('ab+/="\\\n\x7f') | st.binary().map(in_base64)


@given(texts | st.dictionaries(texts, texts | st.integers()) | st.lists(texts))
def test_the_quick_encoding_is_json(value):
    assert json.loads(_encode_result(value)) == value


@given(st.lists(st.integers(0, 50)), st.lists(st.integers(0, 20)))
def test_timers_fire_at_their_own_times_however_the_waits_are_cut(delays, waits):
    clock, fired = Clock(), []
    for delay in delays:
        clock.after(delay, lambda: fired.append(clock.now))
    clock.cancel(clock.after(1, lambda: fired.append("cancelled")))
    for wait in [0, *waits]:
        clock.advance(wait)
    assert fired == sorted(delay for delay in delays if delay <= sum(waits))
    assert clock.now == sum(waits)


def test_listed_adapters_are_taken_as_they_are_and_a_named_profile_wins(tmp_path):
    adapter = write(
        tmp_path,
        "two.py",
        """
        from fe_reference.cache.adapter import ReferenceCache

        class Forgetful(ReferenceCache):
            profiles = ["server"]

            def get(self, key, source):
                return source()

        ADAPTERS = [ReferenceCache, Forgetful]
        """,
    )
    results = check(suites=["cache"], impl=str(adapter)).report.results
    assert {it.profile for it in results if it.status == "failed"} == {"server"}
    assert {it.status for it in results if it.profile == "client"} == {"passed"}


def test_a_listed_value_that_is_no_adapter_is_named(tmp_path):
    verdict = check(suites=["fog"], impl=str(write(tmp_path, "odd.py", "ADAPTERS = [dict]")))
    assert verdict.report.exit_code == 3
    assert all("<class 'dict'>, which is no adapter class" in case.stderr for case in verdict.cases.values())
    assert verdict.cases
