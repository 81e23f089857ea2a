from tests.isolation.operations import removes


def _path(pick):
    return pick.one("MEMORY.md", "memory/people.md", "memory/trips/porto.md")


def write_note(mem, pick):
    text = f"# {pick.name()}\n\n{pick.text()}\n\n{pick.text()}\n"
    return mem.write_note(_path(pick), text, **pick.some(base=""))


def read_note(mem, pick):
    return mem.read_note(pick.one(*mem.list_notes(), _path(pick)), **pick.some(start_line=3))


def get_note(mem, pick):
    return mem.get_note(pick.one(*mem.list_notes()))


def append_note(mem, pick):
    return mem.append_note(_path(pick), pick.text())


def list_notes(mem, pick):
    return mem.list_notes()


@removes
def delete_note(mem, pick):
    return mem.delete_note(pick.one(mem.list_notes()[-1], mem.list_notes()[-1], _path(pick)))
