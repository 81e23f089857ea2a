from tests.isolation.operations import removes


def conflicts(mem, pick):
    # Left to chance, few scripts would have a conflict to settle.
    name, allergen = pick.name(), pick.one("latex", "pollen", "shellfish", "sesame", "wasps")
    pair = mem.save_many(f"{name} {verb} allergic to {allergen}" for verb in ("is", "is not"))
    pick.keep("memory", *(saved.id for saved in pair))
    pick.keep("conflict", *(saved.conflict_id for saved in pair))
    return mem.conflicts() + mem.conflicts(resolved=True)


def resolve_conflict(mem, pick):
    action = pick.one("keep_new", "keep_existing", "keep_both", "merge")
    content = pick.text() if action == "merge" else None
    resolved = mem.resolve_conflict(pick.id("conflict"), action, content=content)
    pick.keep("resolved conflict", resolved.id)
    return resolved


@removes
def revert_conflict(mem, pick):
    if pick.is_trespassing:
        return mem.revert_conflict(pick.id("resolved conflict"))
    name = pick.one("Ida", "Joao", "Kofi", "Lena", "Milo", "Nuno")
    _, saved = mem.save_many([f"{name} is allergic to soy", f"{name} is not allergic to soy"])
    if saved.conflict_id:
        mem.resolve_conflict(saved.conflict_id, "keep_new")
    return mem.revert_conflict(saved.conflict_id or pick.id("resolved conflict"))
