"""Arguments for one step. Everyone draws from the same few, so that a leak changes a result."""

from datetime import timedelta
from random import Random

NEVER_ISSUED = "5d0c7a9e-1b3f-4c62-8e47-a2f96b0d13c8"

NAMES = ("Maya", "Tom")
TEXTS = (
    "Maya is allergic to peanuts",
    "Maya is not allergic to peanuts",
    "Tom is allergic to penicillin",
    "Maya lives in Lisbon",
    "Maya lives in Porto",
    "Tom works with Maya at Acme in Lisbon",
    "Where does Tom go swimming?",
    "Yes",
    "Tom edited pg_hba.conf at Acme",
    "我每周六去游泳馆",
    "Maya went swimming in Porto and Tom bought peanuts for the train to Lisbon. " * 20,
)
ABOUT_ME = (
    "I am allergic to peanuts.",
    "I live in Lisbon. I work as a nurse.",
    "I moved to Porto. My son Tom is six.",
    "Always answer in bullet points.",
)
QUERIES = (
    "Who is allergic to peanuts?",
    "Where does Maya live, Lisbon or Porto?",
    "What did Tom do at Acme on 10 March 2025?",
    "Tom swimming 游泳 pg_hba.conf",
)


class Picker:
    """Its choices depend on the seed and on the person's own past, never on anyone else's."""

    def __init__(self, seed, now, own_ids, foreign_ids=None):
        self._random = Random(seed)
        self._now = now
        self.is_trespassing = foreign_ids is not None
        self._own_ids = own_ids
        self._offered_ids = own_ids if foreign_ids is None else foreign_ids

    def keep(self, kind, *ids):
        """Note ids of a kind, such as "memory", for later steps."""
        self._own_ids.setdefault(kind, []).extend(filter(None, ids))

    def has_kept(self, id):
        return any(id in ids for ids in self._own_ids.values())

    def id(self, kind):
        """One of the person's ids or, in a trespassing step, somebody else's."""
        ids = self._offered_ids.get(kind) or [NEVER_ISSUED]
        # One draw however many ids there are, leaning to the newest, which mostly still exist.
        return ids[-1 - int(self._random.random() ** 2 * len(ids))]

    def one(self, *choices):
        return self._random.choice(choices)

    def some(self, chance=0.3, **options):
        return {name: value for name, value in options.items() if self._random.random() < chance}

    def text(self):
        return self.one(*TEXTS)

    def about_me(self):
        return self.one(*ABOUT_ME)

    def query(self):
        return self.one(*QUERIES)

    def name(self):
        return self.one(*NAMES)

    def kind(self):
        return self.one("fact", "fact", "preference", "episode", "procedure")

    def session(self):
        return self.one("chat-1", "chat-2")

    def metadata(self):
        return self.one({}, {"topic": "health"}, {"topic": "work"})

    def past(self):
        return self._now - timedelta(hours=self.one(1, 10, 100))

    def future(self):
        return self._now + timedelta(hours=self.one(5, 1000))
