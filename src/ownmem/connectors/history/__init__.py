"""What a person has told other assistants. A reader for each format registers itself."""

from pathlib import Path

from ownmem.connectors import chats
from ownmem.connectors.history import agents, assistants, messengers  # noqa: F401
from ownmem.connectors.history.readers import (
    READERS,
    Conversation,
    Fact,
    File,
    Member,
    Options,
    Record,
    members,
)
from ownmem.connectors.run import Run
from ownmem.corpus import tombstones
from ownmem.corpus.writing import Draft
from ownmem.digests import digest
from ownmem.documents import catalog, links, revisions
from ownmem.errors import InvalidInputError
from ownmem.memories import conversations, saves
from ownmem.owner import Owner
from ownmem.scope import Scope


def import_history(run: Run, path: Path, owner: Owner, options: Options) -> None:
    with members(path, run.store_root) as every:
        known = [(member, name) for member in every if (name := _format_of(member))]
        if not known and path.suffix.lower() in (".json", ".jsonl"):
            run.formats["chat log"] = None
            chats.import_log(run, path, owner)
            return
        if not known:
            raise InvalidInputError(
                f"{path.name} is in no format that is known: {', '.join(READERS)} or a chat log."
            )
        run.total = sum(member.size for member, _ in known)

        def work(scope: Scope) -> None:
            for member, name in known:
                run.formats[name] = None
                _read(run, scope, member, name, options)

        run.for_person(owner, path.name, work)


def _format_of(member: Member) -> str | None:
    head = member.head()
    return next((name for name, each in READERS.items() if each.knows(member.name, head)), None)


def _read(run: Run, scope: Scope, member: Member, name: str, options: Options) -> None:
    done = 0
    for record in READERS[name].read(member, options, run):
        with run.record(member.name):
            _store(run, scope, record, name)
        run.advance(member.position - done)
        done = member.position
    run.advance(member.size - done)


def _store(run: Run, scope: Scope, record: Record, client: str) -> None:
    match record:
        case Conversation(session, messages, project):
            turns = []
            for number, message in enumerate(messages, 1):
                with run.record(f"{session}, message {number}"):
                    if turn := conversations.turn_of(message, session, redact=True):
                        turn.project, turn.client = project, client
                        turns.append(turn)
                    else:
                        run.counts["ignored"] += 1
            run.keep_turns(scope, turns)
        case Fact(text, place):
            draft = saves.draft(text)
            draft.client, draft.mark = client, digest(client, place)
            _store_fact(run, scope, draft)
        case File(name, data, project):
            data = revisions.masked_file(scope, name, data)
            with scope.read() as tx:
                old = catalog.document(tx, catalog.address("upload", name))
            is_same = old is not None and old.digest == revisions.content_digest(data)
            if not (is_same or run.is_dry):
                links.upload(scope, data, name, project)
            run.counts["unchanged" if is_same else "updated" if old else "added"] += 1


def _store_fact(run: Run, scope: Scope, draft: Draft) -> None:
    with scope.read() as tx:
        query = "SELECT 1 FROM versions WHERE owner_id = :owner AND digest = :digest"
        is_old = bool(tombstones.find(tx, [draft]) or tx.row(query, digest=draft.digest))
    if not (is_old or run.is_dry):
        is_old = saves.save(scope, [draft])[0].outcome == "duplicate"
    run.counts["unchanged" if is_old else "added"] += 1
