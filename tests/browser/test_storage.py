import pytest

CLOSE = ("close", {})
DATABASE = """
    var done = (it) => new Promise((resolve, reject) => {
      it.onsuccess = it.oncomplete = () => resolve(it.result);
      it.onerror = it.onabort = () => reject(it.error);
    });
    var db, opening = indexedDB.open("game", 3);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("loose");
      opening.result.createObjectStore("zones", { keyPath: "id" }).createIndex("by size", "size");
    };
    opening.onsuccess = () => (db = opening.result);
    var store = (name) => db.transaction(name, "readwrite").objectStore(name);
    undefined
"""


def broken(reads, writes):
    return "break_store", {"reads": reads, "writes": writes}


def kept_after(said, change=lambda text: text):
    store = {}
    for kind, _, key, *value in said.effects:
        store.update({key: change(value[0])}) if kind == "write" else store.pop(key, None)
    return {"now": 0, "store": store}


def attempts(*codes):
    calls = ", ".join(f"() => {code}" for code in codes)
    return f'[{calls}].map((use) => {{ try {{ use(); return "ok"; }} catch (error) {{ return error.name; }} }})'


def test_every_way_to_use_local_storage_is_recorded(fog):
    use = """
        localStorage.b = 2; Storage.prototype.setItem.call(localStorage, "c", null); delete localStorage.a;
        sessionStorage.setItem("d", 1);
        [{ ...localStorage }, localStorage.length, "b" in localStorage, localStorage.getItem("a")]
    """
    said = fog(use, "localStorage.removeItem('b'); localStorage.clear()", kept={"now": 7, "store": {"a": "1"}})
    assert said.results == [[{"b": "2", "c": "null"}, 2, True, None]]
    assert said.effects == [["write", 7, "b", "2"], ["write", 7, "c", "null"], *(["remove", 7, key] for key in "abc")]


def test_any_utf_16_survives_a_restart(fog):
    text = r'"\udc00a\ud800\ud83d\ude00\udbff\udfff\udbff"'
    assert fog(f"localStorage.a === {text}", kept=kept_after(fog(f"localStorage.a = {text}; 0"))).results == [True]


def test_a_full_quota_refuses_only_what_needs_room(fog):
    uses = attempts("localStorage.a", "localStorage.setItem('a', '')", "localStorage.removeItem('a')")
    said = fog(broken(False, True), uses)
    assert said.results == [["ok", "QuotaExceededError", "ok"]]
    assert said.effects == [["refuse", 0, "write"], ["remove", 0, "a"]]
    assert fog(attempts("localStorage.setItem('a', 'x'.repeat(6e6))")).effects == [["refuse", 0, "write"]]


def test_denied_storage_throws_where_it_is_first_named(fog):
    uses = attempts("window.localStorage", "typeof localStorage", "sessionStorage", "indexedDB.open('a')", "Storage")
    assert fog(uses, kept={"now": 0, "store": {}, "denied": True}).results == [["SecurityError"] * 4 + ["ok"]]


def test_indexed_db_comes_back_after_a_restart_and_no_case_inherits_it(fog):
    value = """({ id: [1, "a"], size: 4, bits: Uint16Array.of(1, 2, 65535).subarray(1), when: new Date(5), n: 2n ** 64n,
        more: [new Map([[1, new Set([NaN])]]), undefined, { $odd: null }, "\\ud800"] })"""
    said = fog(DATABASE, f"store('zones').put({value}); store('loose').put('\\0text', 7); 0")
    look = """(async () => {
        const { id, bits, when, n, more: [map, ...rest] } = await done(store("zones").index("by size").get(4));
        return [id, bits instanceof Uint16Array, [...bits], +when, `${n}`, `${[...map.get(1)]}`, rest[0] === undefined,
          rest[1], rest[2].charCodeAt(0), await done(store("loose").get(7))];
    })()"""
    again = fog(DATABASE, look, kept=kept_after(said))
    assert again.results == [[[1, "a"], True, [2, 65535], 5, str(2**64), "NaN", True, {"$odd": None}, 0xD800, "\0text"]]
    assert again.effects == []
    assert fog("indexedDB.databases()").results == [[]]


def test_a_record_counts_when_its_transaction_commits(fog):
    put = "store('loose').put('a', 1)"
    steps = [f"{put}.transaction.abort()", f"void setTimeout(() => {put}, 5)", ("wait", {"ms": 9}), f"void {put}"]
    said = fog(DATABASE, *steps, "void store('loose').clear()")
    key = 'indexedDB:["game","loose",1,"text"]'
    assert said.effects[1:] == [["write", 5, key, "a"], ["write", 9, key, "a"], ["remove", 9, key]]


def test_indexed_db_fails_as_a_browsers_does(fog):
    write = """(async () => {
        const request = store("loose").put("a", 1), ended = done(request.transaction).catch((error) => error.name);
        request.transaction.commit();
        return [await done(request), await ended];
    })()"""
    read = "done(store('loose').get(1)).catch((error) => error.name)"
    said = fog(DATABASE, broken(False, True), write, broken(True, False), read)
    assert said.results == [[1, "QuotaExceededError"], "UnknownError"]
    assert said.effects[1:] == [["refuse", 0, "write"], ["refuse", 0, "read"]]


def test_a_damaged_record_keeps_its_key_and_what_came_before_the_cut(fog):
    said = fog(
        DATABASE, "void store('zones').put({ size: 9, bits: new Uint8Array(9).fill(1), name: 'a\\n\"', id: 'z' })"
    )
    look = "done(store('zones').get('z')).then(({ id, bits }) => [id, bits?.length ?? -1])"
    length = max(len(effect[3]) for effect in said.effects)
    cuts = [kept_after(said, lambda text, end=end: text[:end]) for end in range(0, length, 4)]
    found = [fog(DATABASE, look, kept=kept).results[0] for kept in [kept_after(said, lambda _: "%% {"), *cuts]]
    assert {id for id, _ in found} == {"z"}
    sizes = [size for _, size in found]
    assert sizes == sorted(sizes)
    assert (sizes[0], sizes[-1], len(set(sizes))) == (-1, 9, 5)


@pytest.mark.parametrize(("then", "saved"), [("", False), (".transaction.commit()", True)])
def test_closing_keeps_only_a_transaction_that_was_committed_at_once(fog, then, saved):
    said = fog(DATABASE, f"onpagehide = () => store('loose').put('a', 1){then}; 0", CLOSE)
    assert bool(said[-1].get("effects")) == saved
