"""The operations that are killed, and what must hold afterwards."""

import io
from functools import partial

from ownmem.handle import scope_of
from tests.faults.people import SECRET, derived, fill, kept, rows
from tests.support.chunks import stored_chunks
from tests.support.traces import traces

USER = "subject_7"
FIRST_SPACE = "noise:1"


class Operation:
    """A list of calls. Each is compared with a run that nobody killed."""

    space = FIRST_SPACE  # of the embedder that the calls use

    def prepare(self, mem):
        fill(mem)

    def calls(self, engine, mem):
        raise NotImplementedError

    def rehearse(self, engine, mem):
        self.states, self.rows = [kept(mem)], [rows(mem)]
        for call in self.calls(engine, mem):
            call()
            self.states.append(kept(mem))
            self.rows.append(rows(mem))
        mem.index()
        self.derived = derived(mem)

    def check(self, engine, mem, acknowledged):
        """Return how many calls took effect. The one in flight did so wholly or not at all."""
        allowed, state = self.states[acknowledged : acknowledged + 2], kept(mem)
        assert state in allowed, f"{state} is none of {allowed}"
        return acknowledged + allowed.index(state)

    def finish(self, engine, mem, done):
        for call in self.calls(engine, mem)[done:]:
            call()
        assert kept(mem) == self.states[-1]
        mem.index()
        assert derived(mem) == self.derived, f"{derived(mem)} is not {self.derived}"


class Save(Operation):
    def prepare(self, mem):
        """Nothing, so that kills land in the making of a person too."""

    def calls(self, engine, mem):
        return [
            partial(mem.save, "Lives in Oslo"),
            partial(mem.save_many, ["Lives in Rome", "Keeps bees", "Plays the oboe"]),
            partial(mem.add_messages, [{"role": "user", "content": "The ferry leaves at nine"}]),
            partial(mem.write_note, "memory/a/roses.md", "Prune them in February."),
            partial(mem.upload_document, b"No pets are allowed.", name="lease.txt"),
            partial(mem.update_scratchpad, task="order frames"),
        ]


class Update(Operation):
    def calls(self, engine, mem):
        first, second, _ = mem.memories().items
        return [
            partial(mem.update, first.id, "Has a parrot"),
            partial(mem.update, second.id, "Tom saw a heron in Porto"),
            partial(mem.write_note, "memory/birds.md", "# Birds\n\nMaya drew a wren.\n"),
            partial(mem.update, first.id, "Has two parrots"),
            partial(mem.update_scratchpad, task="buy seed"),
        ]


class Index(Operation):
    def prepare(self, mem):
        fill(mem)
        with scope_of(mem).write() as tx:  # as if by hand
            tx.files.write("memory/birds.md", b"Ines works at Globex in Madrid.")
            tx.files.write("MEMORY.md", b"Lee met Ana in Berlin.")

    def calls(self, engine, mem):
        return [mem.index]


class Reembed(Operation):
    space = "noise:2"

    def calls(self, engine, mem):
        return [engine.reembed]

    def check(self, engine, mem, acknowledged):
        done = super().check(engine, mem, acknowledged)
        waiting = 0
        for person in map(engine.for_owner, engine.owners()):
            with scope_of(person).read() as tx:
                if tx.account.fingerprint != self.space:
                    [[last]] = tx.rows(
                        "SELECT reembedded_seq FROM accounts WHERE owner_id = :owner"
                    )
                    seqs = [chunk.version_seq for chunk in stored_chunks(tx)]
                    waiting += sum(not tx.account.reembedding_to or seq > last for seq in seqs)
        assert engine.reembed().chunks == waiting, "it did not resume where it stopped"
        return done


class Restore(Operation):
    archive = None

    def prepare(self, mem):
        if self.archive is None:
            fill(mem)
            mem.index()
            mem.export(stream := io.BytesIO())
            self.archive = stream.getvalue()
            mem.erase()
        mem.save("Was here before the restore")

    def calls(self, engine, mem):
        return [lambda: mem.restore(io.BytesIO(self.archive))]

    def check(self, engine, mem, acknowledged):
        """A disk cannot roll back, so on folders whole files may arrive ahead of the rows."""
        assert rows(mem) in self.rows[acknowledged:], rows(mem)
        state, expected = kept(mem), self.states[self.rows.index(rows(mem))]
        if state != expected:
            assert scope_of(mem).parts.store.root is not None
            assert rows(mem) == self.rows[0]
            assert state["memories"] == expected["memories"]
            assert state["notes"].items() <= self.states[-1]["notes"].items()
        return 0


class Erase(Operation):
    def calls(self, engine, mem):
        return [mem.erase]

    def check(self, engine, mem, acknowledged):
        root = scope_of(mem).parts.store.root
        # Before any call, since opening the store must have been enough.
        left = traces(root, SECRET, USER, str(mem.owner_id), mem.owner_id.bytes) if root else []
        done = super().check(engine, mem, acknowledged)
        assert rows(mem) == self.rows[done]
        assert (mem.owner_id in engine.owners()) == (not done)
        assert not (done and left), left
        return done


OPERATIONS = {each.__name__.lower(): each for each in Operation.__subclasses__()}
