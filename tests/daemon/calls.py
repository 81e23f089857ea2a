"""A valid request for every per-person route, and a person for whom they all work."""

import io
import uuid
import zipfile
from typing import NamedTuple

import httpx2

from ownmem.handle import scope_of
from ownmem.scope import Scope
from ownmem.spaces import members
from ownmem.values.owner import owner_of_space
from tests.support.archives import reviewed_archive

ZIP = "application/zip"
IDS = (
    "memory",
    "conflict",
    "resolved",
    "entity",
    "second_entity",
    "merge",
    "context",
    "statement",
    "turn",
)


class Call(NamedTuple):
    method: str
    url: str
    json: object = None
    content: bytes | None = None

    def send(self, http, headers=()):
        answer = http.request(
            self.method, self.url, json=self.json, content=self.content, headers=list(headers)
        )
        return _unpacked(answer) if answer.headers.get("content-type") == ZIP else answer


def _unpacked(answer):
    """An archive's text, for searching. The manifest is left out, since it names the caller."""
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        members = [archive.read(name) for name in archive.namelist() if name != "manifest.json"]
    return httpx2.Response(answer.status_code, text=b"".join(members).decode(errors="replace"))


def connect(daemon):
    return httpx2.Client(base_url=daemon.settings.url, trust_env=False, timeout=60)


def failure(response):
    return response.status_code, response.json().get("error")


def user(name):
    return [("X-Ownmem-User", name)]


def unknown_ids():
    return {name: str(uuid.uuid4()) for name in IDS} | {"word": "unknown"}


def fill(mem, word):
    """One of everything, marked with `word`. Returns what names each."""
    found = {"word": word, "memory": mem.save(f"Maya keeps a {word} in Lisbon").id}
    for name, who in (("conflict", "Maya"), ("resolved", "Tom")):
        pair = mem.save_many(f"{who} {verb} allergic to {word}" for verb in ("is", "is not"))
        found[name] = pair[1].conflict_id
    mem.resolve_conflict(found["resolved"], "keep_both")
    [found["turn"]] = mem.add_messages(
        [{"role": "user", "content": f"I lost my {word}"}], session_id=word
    )
    mem.add_messages([{"role": "user", "content": f"I am allergic to {word} fur."}])
    [found["statement"]] = [each.id for each in mem.profile() if f"{word} fur" in each.content]
    space = Scope(scope_of(mem).parts, owner_of_space(word))
    members.add(space, mem.owner_id, read_only=False, name=None)  # the default owner too
    mem.set_settings(time_zone="Asia/Tokyo")
    mem.save(f"Tom works at Acme with Katherine {word.title()} in Porto", kind="episode")
    mem.save(f"Maya wrote to Katharine {word.title()} in Berlin", kind="episode")
    mem.write_note(f"memory/{word}.md", f"Notes on the {word}")
    mem.update_scratchpad(topic=word)
    found["context"] = mem.upload_document(f"All about {word}".encode(), name=f"{word}.txt").id
    mem.index()
    found["merge"] = mem.merge_entities("Porto", "Berlin").id
    found["entity"] = mem.related_entities("Lisbon").entity.id
    found["second_entity"] = mem.related_entities("Acme").entity.id
    return found


def calls(ids, linked):
    """By route name, in an order in which each works for the person whom `ids` came from."""
    memory, word = f"/v1/memories/{ids['memory']}", ids["word"]
    merge = {"keep": ids["entity"], "other": ids["second_entity"]}
    entity = {"name_or_id": ids["entity"]}
    turns = {"messages": [{"role": "user", "content": "Hello there"}], "session_id": "chat"}
    return {
        "whoami": Call("GET", "/v1/whoami"),
        "ids": Call("GET", f"/v1/ids?prefix={ids['memory'][:8]}"),
        "get": Call("GET", memory),
        "history": Call("GET", f"{memory}/history"),
        "passage": Call("GET", f"/v1/passages/{ids['memory']}"),
        "memories": Call("GET", "/v1/memories"),
        "messages": Call("GET", f"/v1/messages?session_id={word}"),
        "recall": Call("POST", "/v1/recall", {"query": "What does Maya keep?", "limit": 100}),
        "brief": Call("POST", "/v1/brief", {"query": "What does Maya keep?", "profile": True}),
        "brief_parts": Call("POST", "/v1/brief/parts", {"query": "Maya", "profile": True}),
        "work_brief": Call("POST", "/v1/brief/work", {"prompt": "What does Maya keep?"}),
        "recap": Call("GET", "/v1/recap"),
        "sessions": Call("GET", "/v1/sessions"),
        "find_sessions": Call("POST", "/v1/sessions/find", {"query": "lost"}),
        "turns_around": Call("GET", f"/v1/messages/{ids['turn']}/around"),
        "plan_forget": Call("POST", "/v1/forget/plan", {"topic": "Maya"}),
        "preview_forget": Call("POST", "/v1/forget/preview", {"ids": [ids["turn"]]}),
        "profile": Call("GET", "/v1/profile"),
        "settings": Call("GET", "/v1/settings"),
        "conflicts": Call("GET", "/v1/conflicts"),
        "entity_conflicts": Call("GET", "/v1/entity-conflicts"),
        "graph": Call("GET", "/v1/graph"),
        "list_entities": Call("GET", "/v1/entities"),
        "related_entities": Call("GET", f"/v1/entities/related?name_or_id={ids['entity']}"),
        "entity_merges": Call("GET", "/v1/entity-merges"),
        "list_documents": Call("GET", "/v1/documents"),
        "document_files": Call("GET", f"/v1/documents/{ids['context']}/files"),
        "read_document": Call("GET", f"/v1/documents/{ids['context']}/text"),
        "list_notes": Call("GET", "/v1/notes"),
        "read_note": Call("GET", f"/v1/notes/memory/{word}.md"),
        "get_note": Call("GET", f"/v1/note?path=memory/{word}.md"),
        "read_scratchpad": Call("GET", "/v1/scratchpad"),
        "get_scratchpad": Call("GET", "/v1/scratchpad/versioned"),
        "export": Call("GET", "/v1/export"),
        "revert_entity_merge": Call("DELETE", f"/v1/entity-merges/{ids['merge']}"),
        "merge_entities": Call("POST", "/v1/entity-merges", merge),
        "split_entity": Call("POST", "/v1/entities/split", entity | {"alias": "Acme"}),
        "update_entity": Call("PATCH", "/v1/entities", entity | {"type": "event"}),
        "remove_entity": Call("POST", "/v1/entities/remove", entity),
        "revert_conflict": Call("POST", f"/v1/conflicts/{ids['resolved']}/revert"),
        "resolve_conflict": Call(
            "POST", f"/v1/conflicts/{ids['conflict']}/resolve", {"action": "keep_new"}
        ),
        "pin": Call("PUT", f"/v1/pins/{ids['statement']}"),
        "unpin": Call("DELETE", f"/v1/pins/{ids['statement']}"),
        "correct_statement": Call(
            "POST", f"/v1/profile/{ids['statement']}/correct", {"content": "Is allergic to nuts"}
        ),
        "dismiss_statement": Call("DELETE", f"/v1/profile/{ids['statement']}"),
        "restore_statement": Call("POST", f"/v1/profile/{ids['statement']}/restore"),
        "spaces": Call("GET", "/v1/spaces"),
        "share": Call("POST", f"{memory}/share", {"space_id": word}),
        "sharing": Call("GET", "/v1/sharing"),
        "unshare": Call("POST", f"{memory}/unshare", {"space_id": word}),
        "update": Call("PATCH", memory, {"content": "Maya keeps nothing"}),
        "delete_memory": Call("DELETE", memory),
        "forget": Call("POST", "/v1/forget", {"ids": [ids["turn"]]}),
        "delete_session": Call("DELETE", f"/v1/messages?session_id={word}"),
        "remove_document": Call("DELETE", f"/v1/documents/{ids['context']}"),
        "delete_note": Call("DELETE", f"/v1/notes/memory/{word}.md"),
        "save": Call("POST", "/v1/memories", {"content": "Likes tea"}),
        "save_many": Call("POST", "/v1/memories/batch", {"memories": [{"content": "Has a cat"}]}),
        "add_messages": Call("POST", "/v1/messages", turns),
        "receive_messages": Call("POST", "/v1/messages/receive", turns),
        "add_document": Call("POST", "/v1/documents", {"path": str(linked)}),
        "upload_document": Call("POST", "/v1/documents/uploads?name=a.txt", content=b"An upload"),
        "write_note": Call("PUT", "/v1/notes/MEMORY.md", {"text": "A note"}),
        "append_note": Call("POST", "/v1/notes/MEMORY.md", {"text": "A line"}),
        "update_scratchpad": Call("PATCH", "/v1/scratchpad", {"topic": "tea"}),
        "set_settings": Call("PATCH", "/v1/settings", {"time_zone": "Europe/Lisbon"}),
        "apply_retention": Call("POST", "/v1/retention/apply"),
        "restore": Call("POST", "/v1/restore", content=reviewed_archive()),
        "index": Call("POST", "/v1/index", {"rebuild": True}),
        "import_workspace": Call("POST", "/v1/import/workspace", {"path": str(linked)}),
        "import_chats": Call("POST", "/v1/import/chats", {"path": str(linked / "chat.jsonl")}),
        "import_history": Call("POST", "/v1/import/history", {"path": str(linked / "chat.jsonl")}),
        "upload_history": Call("POST", "/v1/import/history/uploads?name=a.json", content=b"[]"),
        "erase": Call("DELETE", "/v1/account"),
    }
