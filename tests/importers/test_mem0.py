import json
from datetime import UTC, datetime

import pytest

import ownmem
from ownmem import limits
from ownmem.importers import left_out


def memory(id, text, **more):
    return {"id": id, "memory": text, "user_id": "first_user", "metadata": None, **more}


def contents(mem):
    return sorted(each.content for each in mem.memories().items)


def test_each_memory_goes_to_its_user_with_its_details(engine, mem, put):
    details = {
        "metadata": {"source": "app"},
        "categories": ["food"],
        "agent_id": "chef",
        "created_at": "2024-07-20T01:30:00.000000-07:00",
        "updated_at": None,
        "expiration_date": "2031-01-01",
    }
    results = [
        memory("a", "Likes tea", **details),
        {"id": "b", "memory": "Has a cat", "userId": 42},
        memory("c", "Is away", expiration_date="2020-01-01"),
        memory("d", "Likes coffee", replaced_by="a"),
    ]
    report = engine.connectors.mem0(put("all.json", {"results": results, "next": "page=2"}))

    [tea] = mem.memories().items
    assert (tea.at, tea.expires_at.year) == (datetime(2024, 7, 20, 8, 30, tzinfo=UTC), 2031)
    kept = {"source": "app", "categories": ["food"], "agent_id": "chef", "mem0_id": "a"}
    assert tea.metadata == kept
    assert contents(engine.for_user("42")) == ["Has a cat"]
    assert (report.added, report.ignored, len(report.warnings)) == (2, 2, 1)
    assert report.ignored_by_reason == {left_out.EXPIRED: 1, left_out.REPLACED: 1}


def test_every_shape_and_encoding_is_the_same_import(engine, mem, put):
    results = [memory("a", "Lives in Malmö"), {"memory": "Has a cat", "user_id": "first_user"}]
    engine.connectors.mem0(put("all.json", results))
    text = json.dumps({"results": results}, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    saved = (text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252"))
    for dump in ([{"results": [each]} for each in results], [results], *saved):
        report = engine.connectors.mem0(put("all.json", dump))
        assert (report.added, report.unchanged, report.skipped) == (0, 2, ())
    assert contents(mem) == ["Has a cat", "Lives in Malmö"]


def test_restatements_edits_and_resolutions_survive_a_rerun(engine, mem, put):
    texts = ["Likes tea", "likes tea.", "Tom is allergic to nuts", "Tom is not allergic to nuts"]
    file = put("all.json", [memory(n, text) for n, text in enumerate(texts)])
    engine.connectors.mem0(file)
    mem.resolve_conflict(mem.conflicts()[0].id, "keep_new")
    mem.update(mem.memories(where={"mem0_id": "0"}).items[0].id, "Likes coffee", metadata={})
    engine.reconcile()
    before = mem.memories()

    report = engine.connectors.mem0(file)

    assert (report.unchanged, report.skipped, mem.memories()) == (4, (), before)


def test_later_wording_is_taken_unless_the_person_changed_it(engine, mem, put):
    def run(day):
        dump = [
            memory(id, f"{id} on day {day}", updated_at=f"2025-01-0{day}T00:00Z") for id in "ab"
        ]
        report = engine.connectors.mem0(put("all.json", dump))
        return report.updated, len(report.skipped)

    run(2)
    assert [run(3), run(2), run(1)] == [(2, 0), (0, 0), (0, 2)]
    mem.update(mem.memories(where={"mem0_id": "b"}).items[0].id, "mine")
    assert (run(4), contents(mem)) == ((1, 1), ["a on day 4", "mine"])


def test_no_clear_owner_is_reported_and_never_defaulted(engine, put):
    unclear = [None, "", " ", "default", "NULL", 42.0, True, ["kim"]]
    owners = [{}, {"agent_id": "a"}, {"run_id": "r"}, *({"user_id": id} for id in unclear)]
    owners += [{"user_id": "kim", "userId": "lee"}, {"user_id": "a", "metadata": {"user_id": "b"}}]
    records = [json.dumps({"memory": "zebrafish", **owner}) for owner in owners]
    records += ['{"memory": "zebrafish", "user_id": "a", "user_id": "b"}', '"zebrafish"']
    records += [json.dumps(memory(1, "zebrafish", created_at="zebrafish")), '{"user_id": "kim"}']

    report = engine.connectors.mem0(put("all.json", f"[{','.join(records)}]"))

    assert [s.where for s in report.skipped] == [f"record {n + 1}" for n in range(len(records))]
    assert "zebrafish" not in repr(report).lower()
    assert engine.owners() == []


def test_a_file_of_another_kind_is_refused(opened, folder, put, monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_BYTES", 200_000)
    connectors = opened(folder).connectors
    for data in ("", "[{'memory': 1}]", '{"a": 1}', "[" * 100_000, b"\xff\xfe[", " " * 200_001):
        with pytest.raises(ownmem.InvalidInputError, match=r"all\.json"):
            connectors.mem0(put("all.json", data))
