from tests.isolation.operations import removes
from tests.isolation.picker import NEVER_ISSUED


def add_messages(mem, pick):
    turns = [
        {
            "role": role,
            "content": pick.text(),
            **pick.some(
                id=pick.one("m1", "m2"), name=pick.name(), at=pick.past(), metadata=pick.metadata()
            ),
        }
        for role in ("user", "assistant", "user")
    ]
    turns.append({"role": "user", "content": pick.about_me()})
    ids = mem.add_messages(turns, session_id=pick.session())
    pick.keep("memory", *ids)
    return ids


def receive_messages(mem, pick):
    turns = [{"role": role, "content": pick.text()} for role in ("user", "assistant")]
    session_id = pick.session()
    return [mem.receive_messages(turns, session_id=session_id) for _ in range(2)]


def messages(mem, pick):
    return mem.messages(pick.session(), **pick.some(limit=2))


@removes
def delete_session(mem, pick):
    return mem.delete_session(pick.session())


def sessions(mem, pick):
    return mem.sessions(**pick.some(limit=2))


def find_sessions(mem, pick):
    return mem.find_sessions(pick.one("", pick.name()), **pick.some(limit=2))


def recap(mem, pick):
    return mem.recap(**pick.some(max_tokens=80))


def turns_around(mem, pick):
    turns = [each.id for each in mem.memories().items if each.role]
    return mem.turns_around(pick.one(*turns, "unknown"))


def plan_forget(mem, pick):
    statement = pick.id("statement").replace(NEVER_ISSUED, f"{NEVER_ISSUED}-00000000")
    return mem.plan_forget(pick.one(pick.name(), statement))


def preview_forget(mem, pick):
    return mem.preview_forget([pick.id("memory")])


def forget(mem, pick):
    turn = {"role": "user", "content": pick.text(), "id": pick.text()}
    return mem.forget(mem.add_messages([turn], session_id=pick.session()))
