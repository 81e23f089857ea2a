import pytest

from ownmem.corpus.redaction import masked
from tests.support.engines import EMBEDDER
from tests.support.traces import traces

TAIL = "q7" * 20
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    "secret",
    [
        *(
            f"{prefix}{TAIL}"
            for prefix in ("sk-proj-", "ghp_", "xoxb-", "hf_", "Bearer ", "API_KEY=")
        ),
        f"eyJ{TAIL}.{TAIL}.{TAIL}",
        f"postgresql://kim:{TAIL}@db.example/x",
        f"{BEGIN}\n{TAIL}\n{END}",
        "4242 4242 4242 4242",
    ],
)
def test_a_secret_is_masked_and_its_surroundings_stay(secret):
    text = masked(f"Use {secret} today")
    assert text.startswith("Use ")
    assert text.endswith(" today")
    assert "q7" not in text
    assert "4242" not in text
    assert masked(text) == text


@pytest.mark.parametrize(
    "text",
    ["Order 4242 4242 4242 4241", "The secret is patience", "task-management-for-small-teams-2"],
)
def test_ordinary_text_stays(text):
    assert masked(text) == text


def test_no_way_in_stores_or_embeds_a_secret(opened, folder):
    mem = opened(folder, redact_secrets=True).for_user("kim")
    text = f"My key is sk-{'z9' * 20}"
    saved = mem.save(text, metadata={"note": text})
    mem.update(saved.id, f"{text} now")
    [turn] = mem.add_messages([{"role": "user", "content": text}])
    mem.append_note("MEMORY.md", text)
    mem.upload_document(text.encode(), name="keys.txt")
    mem.update_scratchpad(topic=text)
    mem.recall(text)
    assert saved.warnings == ("Removed before saving: API key.",)
    assert mem.get(turn).metadata == {"redacted": ["API key"]}
    assert not traces(folder, "z9z9")
    assert not any("z9z9" in each for each in EMBEDDER._vectors)
