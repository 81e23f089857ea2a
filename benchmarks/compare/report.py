"""The results as a Markdown table."""

NAMES = {
    "folders": "ownmem, folders",
    "postgres": "ownmem, Postgres",
    "citus": "ownmem, Citus",
    "mem0": "mem0",
    "langgraph": "LangGraph",
}
# Each row's label and format.
ROWS = {
    "assistant-chats": ("recall@10, chats with an assistant", "{:.3f}"),
    "preferences": ("recall@10, preferences said in passing", "{:.3f}"),
    "conversations": ("recall@10, chats between two people", "{:.3f}"),
    "recall 600": ("Recall, owner with 600 items", "{:.2f}×"),
    "recall 10000": ("Recall, 10,000 items", "{:.2f}×"),
    "recall 100000": ("Recall, 100,000 items", "{:.1f}×"),
    "rewritten 600": ("Recall straight after a write, 600 items", "{:.2f}×"),
    "rewritten 10000": ("Recall straight after a write, 10,000", "{:.2f}×"),
    "rewritten 100000": ("Recall straight after a write, 100,000", "{:.1f}×"),
    "cold 10000": ("First recall of a person, 10,000 items", "{:.0f}×"),
    "cold session": ("First recall, 10,000 turns of one session", "{:.0f}×"),
    "cold 100000": ("First recall of a person, 100,000", "{:.0f}×"),
    "chat": ("A chat turn among 2,000 people, over embedding its message", "{:.1f}×"),
    "chat short": ("The same, where message and reply are short", "{:.1f}×"),
    "brief 600": ("A brief with the profile, 600 items", "{:.2f}×"),
    "brief 10000": ("A brief with the profile, 10,000 items", "{:.2f}×"),
    "bytes 10000": ("Stored bytes for each turn", "{:,.0f}"),
    "bytes short": ("Stored bytes for each short turn of the person's", "{:,.0f}"),
    "neighbours": ("Slow-down from 60,000 items of others", "{:.2f}"),
    "spaces": ("Recall with two spaces, over recall alone; 600 items each", "{:.2f}"),
    "save": ("Durable save among 10,000 facts", "{:.2f}×"),
    "reader": ("Of that, the reader", "{:.2f}×"),
    "bulk turns": ("Bulk load of turns", "{:.2f}×"),
    "bulk facts": ("Bulk load of facts, each judged", "{:.2f}×"),
    "first recall": ("First recall among 10,000 owners", "{:.2f}×"),
    "megabytes": ("Peak memory after all 10,000", "{:.0f} MB"),
    "descriptors": ("Descriptors after all 10,000", "{:.0f}"),
    "import": ("`import ownmem`, as a share of mem0's time", "{:.2f}"),
    "import engine": ("The same with the engine loaded", "{:.2f}"),
    "requests": ("Daemon, 32 clients: requests a second", "{:.0f}"),
    "of library": ("Daemon: share of the library's rate", "{:.2f}"),
    "p50": ("Daemon: p50", "{:.0f} ms"),
    "p99": ("Daemon: p99", "{:.0f} ms"),
}
# These use several threads, or wait for the disk.
_UNEVEN = ("chat", "chat short", "save")


def table(results):
    lines = [["", *(NAMES[system] for system in results)], ["---"] * (len(results) + 1)]
    for key, (label, form) in ROWS.items():
        also = {"processor": "In the caller's processor time"} if key in _UNEVEN else {}
        for figure, words in ({"x": label} | also).items():
            cells = [form.format(f[key][figure]) if key in f else "" for f in results.values()]
            if any(cells):
                lines.append([words, *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
