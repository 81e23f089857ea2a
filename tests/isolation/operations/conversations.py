from tests.isolation.operations import removes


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


def messages(mem, pick):
    return mem.messages(pick.session(), **pick.some(limit=2))


@removes
def delete_session(mem, pick):
    return mem.delete_session(pick.session())
