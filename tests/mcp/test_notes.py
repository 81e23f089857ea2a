"""No agent writes over a note or a field that it has not seen."""

import pytest

NOTE = "memory/plan.md"


def test_over_http_a_write_needs_a_read_of_its_own(over_http, engine):
    first, second, mem = over_http("ana"), over_http("ana"), engine.for_user("ana")
    mem.write_note("MEMORY.md", "Typed by Ana")
    assert "Call read_note" in first.refusal("write_note", path="MEMORY.md", text="Blind")
    first("read_note")
    written = first("write_note", path="MEMORY.md", text="Typed by Ana, and more")
    assert "Call read_note" in second.refusal("write_note", path="MEMORY.md", text="Blind")
    first("write_note", path="MEMORY.md", text="Again", if_version=written["version"])
    assert "Call read_note" in second.refusal("write_note", path="MEMORY.md", text="Blind")
    assert mem.read_note("MEMORY.md") == "Again"


def test_over_stdio_an_agent_may_rewrite_what_it_wrote(over_stdio):
    first, second = over_stdio("ana"), over_stdio("ana")
    for text in ("Draft", "Plan"):
        first("write_note", path=NOTE, text=text)
    assert "Call read_note" in second.refusal("write_note", path=NOTE, text="Blind")
    second("append_note", path=NOTE, text="More")
    assert "has changed" in first.refusal("write_note", path=NOTE, text="Late")
    assert "has changed" in first.refusal("delete_note", path=NOTE)
    assert first("read_note", path=NOTE)["text"] == "Plan\nMore\n"


@pytest.mark.parametrize("is_passed", [True, False])
def test_a_note_that_changed_since_it_was_read_is_not_deleted(over_http, engine, is_passed):
    agent, mem = over_http("ana"), engine.for_user("ana")
    version = mem.write_note(NOTE, "Plan")
    held = {"if_version": version} if is_passed else {}
    if not is_passed:
        agent("read_note", path=NOTE)
    mem.append_note(NOTE, "More")
    assert "has changed" in agent.refusal("delete_note", path=NOTE, **held)
    agent("delete_note", path=NOTE, if_version=mem.get_note(NOTE).version)
    assert mem.list_notes() == ["MEMORY.md"]


def test_a_field_that_changed_since_it_was_read_is_not_overwritten(over_http, engine):
    agent, mem = over_http("ana"), engine.for_user("ana")
    version = agent("read_scratchpad")["version"]
    mem.update_scratchpad(pending_decisions=["Which hotel"])
    assert "has changed" in agent.refusal("update_scratchpad", fields={"pending_decisions": []})
    assert "has changed" in agent.refusal("update_scratchpad", fields={"a": 1}, if_version=version)
    for topic in ("Madrid", "Rome"):
        after = agent("update_scratchpad", fields={"active_topic": topic})
    assert after["fields"]["pending_decisions"] == ["Which hotel"]
    agent("update_scratchpad", fields={"pending_decisions": []}, if_version=after["version"])
