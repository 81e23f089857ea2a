def profile(mem, pick):
    statements = mem.profile()
    # Whoever restores the same archive has the same ids, so those are nobody's secret.
    pick.keep("statement", *(each.id for each in statements if pick.has_kept(each.source_id)))
    return statements


def dismiss_statement(mem, pick):
    """It adds a row and deletes none, so it is not marked `@removes`."""
    return mem.dismiss_statement(pick.id("statement"))
