def read_scratchpad(mem, pick):
    return mem.read_scratchpad()


def get_scratchpad(mem, pick):
    return mem.get_scratchpad().fields


def update_scratchpad(mem, pick):
    field = pick.one("active_topic", "session_id", "mood")
    return mem.update_scratchpad(**{field: pick.one(pick.text(), pick.session(), None)})
