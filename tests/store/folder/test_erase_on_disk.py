import random
import shutil

import pytest

from tests.support.processes import child
from tests.support.traces import traces


def fill(mem):
    saved = mem.save("takes zolpidem", metadata={"clinic": "northgate"})
    mem.update(saved.id, "takes quetiapin")
    mem.add_messages([{"role": "user", "content": "I see Dr Okonkwo"}], session_id="visit-77")
    return saved.id


@pytest.mark.parametrize("user", ["kim.lee@example.org", "Kim/Lee"])
def test_no_byte_is_left_after_erase(opened, folder, user):
    engine = opened(folder)
    mem = engine.for_user(user)
    engine.for_user("other").save("likes tea")
    needles = [fill(mem), "zolpidem", "quetiapin", "northgate", "Okonkwo", "visit-77", "insomnia"]
    needles += [str(mem.owner_id), mem.owner_id.bytes]
    mem.update_scratchpad(active_topic="insomnia")
    opened(folder).for_user(user).recall("sleep")  # a second engine keeps the files open
    assert traces(folder, *needles) == needles
    mem.erase()
    assert traces(folder, user, *needles, "likes tea") == ["likes tea"]


def test_no_byte_is_left_after_a_delete(opened, folder):
    mem = opened(folder).for_user("kim")
    id = fill(mem)
    opened(folder).for_user("kim").recall("sleep")
    mem.delete_memory(id)
    assert traces(folder, id, "zolpidem", "quetiapin", "northgate", "Okonkwo") == ["Okonkwo"]
    mem.delete_session("visit-77")
    assert traces(folder, "Okonkwo", "okonkwo", "visit-77") == []


def test_many_deletes_leave_none_of_the_deleted_texts(opened, folder):
    draw = random.Random(1)
    words = [
        ["".join(draw.choices("bcdfghjkmpqvwxz", k=10)) for _ in range(12)] for _ in range(120)
    ]
    mem = opened(folder).for_user("kim")
    saved = mem.save_many(" ".join(line) for line in words)
    for each in saved[20:]:
        mem.delete_memory(each.id)
    # Not each word: SQLite can leave a stray copy of a keyword in a page that it rearranged.
    assert traces(folder, *map(" ".join, words[20:])) == []


def test_erase_takes_notes_that_were_put_there_before_any_write(opened, folder):
    mem = opened(folder).for_user("kim_lee")
    (folder / "users/kim_lee").mkdir()
    (folder / "users/kim_lee/MEMORY.md").write_text("takes zolpidem")
    assert mem.erase().files == 1
    assert traces(folder, "zolpidem", "kim_lee") == []


def test_erase_takes_both_of_a_persons_possible_folders(opened, folder):
    with opened(folder) as engine:
        fill(mem := engine.for_user("kim_lee"))
    shutil.copytree(folder / "users/kim_lee", folder / "users" / str(mem.owner_id))
    opened(folder).for_user("kim_lee").erase()
    assert traces(folder, "zolpidem", "kim_lee", str(mem.owner_id)) == []


def test_erase_follows_no_link(opened, folder, tmp_path):
    mem = opened(folder).for_user("kim")
    mem.save("likes tea")
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/notes.md").write_text("not ownmem's")
    (folder / "users/kim/memory").symlink_to(tmp_path / "outside")
    mem.erase()
    assert (tmp_path / "outside/notes.md").exists()


def test_an_erase_that_is_killed_halfway_is_finished_at_the_next_open(opened, folder):
    with opened(folder) as engine:
        fill(engine.for_user("kim_lee"))
    code = """
        from ownmem.store.folder import registry
        registry.sync_folder = lambda folder: wait()  # just after the rename
        open_engine(location).for_user("kim_lee").erase()
    """
    with child(code, folder) as eraser:
        assert eraser.hear() == "waiting"
    assert opened(folder).owners() == []
    assert traces(folder, "zolpidem", "kim_lee") == []


def test_closing_a_connection_to_the_erased_file_spares_the_new_one(opened, folder):
    stale, mem = opened(folder), opened(folder).for_user("kim")
    stale.for_user("kim").save("has asthma")
    mem.erase()
    mem.save("likes tea")
    stale.close()
    assert traces(folder, "asthma", "likes tea") == ["likes tea"]


def test_a_file_managers_litter_in_the_trash_stops_nothing(opened, folder):
    opened(folder).close()
    (folder / "trash").mkdir()
    (folder / "trash/.DS_Store").touch()
    mem = opened(folder).for_user("kim")
    mem.save("likes tea")
    assert mem.erase().rows > 0
