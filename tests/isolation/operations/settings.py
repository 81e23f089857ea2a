from tests.isolation.operations import removes


def set_settings(mem, pick):
    zone = pick.one("Asia/Tokyo", "America/Sao_Paulo", None)
    return mem.set_settings(**pick.some(chance=0.9, time_zone=zone))


def settings(mem, pick):
    return mem.settings()


@removes
def apply_retention(mem, pick):
    mem.add_messages([{"role": "user", "content": pick.text(), "at": "1975-01-01T00:00:00Z"}])
    mem.set_settings(keep_turns_days=15_000)
    return mem.apply_retention(), mem.set_settings(keep_turns_days=None)
