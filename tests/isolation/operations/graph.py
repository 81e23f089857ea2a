from tests.isolation.operations import removes

NAMES = ("Maya", "tom", "Lisbon", "Porto", "Acme", "Postgres")
# The two texts of a pair spell one name so that it folds, and another so that it is asked about.
SPELLED_TWO_WAYS = (
    ("Maya works at GitHub and uses Postgres", "Tom wrote to Github about PostgreSQL"),
    ("Tom works at PayPal with Katherine", "Maya wrote to Paypal about Katharine"),
)


def _entity(pick):
    return pick.one(pick.id("entity"), pick.one(*NAMES))


def index(mem, pick):
    for text in pick.one(*SPELLED_TWO_WAYS):
        pick.keep("memory", mem.save(text, kind="episode").id)
    return mem.index(**pick.some(rebuild=True))


def list_entities(mem, pick):
    found = mem.list_entities(**pick.some(limit=3))
    pick.keep("entity", *(entity.id for entity in found))
    return found


def graph(mem, pick):
    return mem.graph(**pick.some(limit=3))


def related_entities(mem, pick):
    return mem.related_entities(_entity(pick))


def entity_conflicts(mem, pick):
    found = mem.entity_conflicts(**pick.some(resolved=True))
    pick.keep("conflict", *(conflict.id for conflict in found))
    return found


def update_entity(mem, pick):
    return mem.update_entity(_entity(pick), **pick.some(name="Renamed", type="event"))


def split_entity(mem, pick):
    if not pick.is_trespassing and len(found := mem.list_entities()) > 1:
        merge = mem.merge_entities(found[0].id, found[-1].id)
        return mem.split_entity(merge.entity_id, merge.other)
    return mem.split_entity(_entity(pick), _entity(pick))


def remove_entity(mem, pick):
    return mem.remove_entity(_entity(pick))


def merge_entities(mem, pick):
    merge = mem.merge_entities(_entity(pick), _entity(pick))
    pick.keep("merge", merge.id)
    return merge


def entity_merges(mem, pick):
    found = mem.entity_merges()
    pick.keep("merge", *(merge.id for merge in reversed(found)))
    return found


@removes
def revert_entity_merge(mem, pick):
    return mem.revert_entity_merge(pick.id("merge"))
