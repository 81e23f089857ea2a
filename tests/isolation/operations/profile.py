from tests.isolation.operations import removes


def profile(mem, pick):
    statements = mem.profile(**pick.some(sensitive=False))
    # Whoever restores the same archive has the same ids, so those are nobody's secret.
    pick.keep("statement", *(each.id for each in statements if pick.has_kept(each.source_id)))
    return statements


def dismiss_statement(mem, pick):
    """It adds a row and deletes none, so it is not marked `@removes`."""
    return mem.dismiss_statement(pick.id("statement"))


@removes
def restore_statement(mem, pick):
    return mem.restore_statement(pick.id("statement"))


def correct_statement(mem, pick):
    corrected = mem.correct_statement(pick.id("statement"), pick.about_me())
    pick.keep("memory", corrected.id)
    return corrected


def pin(mem, pick):
    return mem.pin(pick.id(pick.one("statement", "memory")))


@removes
def unpin(mem, pick):
    return mem.unpin(pick.id(pick.one("statement", "memory")))
