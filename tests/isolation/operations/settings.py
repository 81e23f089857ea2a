def set_settings(mem, pick):
    zone = pick.one("Asia/Tokyo", "America/Sao_Paulo", None)
    return mem.set_settings(**pick.some(chance=0.9, time_zone=zone))


def settings(mem, pick):
    return mem.settings()
