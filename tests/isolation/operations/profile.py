def profile(mem, pick):
    statements = mem.profile()
    pick.keep("statement", *(each.id for each in statements))
    return statements


def dismiss_statement(mem, pick):
    """It adds a row and deletes none, so it is not marked `@removes`."""
    return mem.dismiss_statement(pick.id("statement"))
