import pytest

from tests.support.embedders import Interrupted
from tests.transfer.people import fill, held


def everyone(engine):
    return [engine.for_user("kim"), engine.for_user("José"), engine.default_owner()]


def test_an_interrupted_copy_resumes(opened, folder, location, clock, tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    source = opened(folder)
    (plan := tmp_path / "plan.md").write_text("Ship in May.")
    fill(everyone(source)[0], clock)
    for number, mem in enumerate(everyone(source)):
        mem.save(f"Has {number} cats")
        mem.add_document(plan)
    source.set_reconcile_settings(interval_hours=7)
    source.reconcile()
    before = [held(mem) for mem in everyone(source)]

    with pytest.raises(KeyboardInterrupt):
        source.copy_to(opened(location, embedder=Interrupted(interrupt, call=2)))
    target, steps = opened(location), []
    assert sum(bool(mem.memories().items) for mem in everyone(target)) == 1
    copied = source.copy_to(target, progress=lambda *step: steps.append(step))

    assert (copied.owners, copied.failures, steps[-1]) == (3, {}, (3, 3))
    assert source.copy_to(target).memories == 0
    assert target.owners() == source.owners()
    assert target.reconcile_runs() == source.reconcile_runs()
    assert target.reconcile_settings().interval_hours == 7
    for engine in (source, target):
        assert [held(mem) for mem in everyone(engine)] == before
    assert everyone(target)[1].list_documents()[0].state == "ok"


def test_one_persons_failure_stops_nobody_else(opened, folder, location):
    with opened(folder) as source:
        for mem in everyone(source):
            mem.save("Likes tea")
    (folder / "users/kim/memory.db").write_bytes(b"damaged" * 1000)
    source = opened(folder)
    copied = source.copy_to(opened(location))
    assert (copied.owners, [*copied.failures]) == (2, [source.for_user("kim").owner_id])
