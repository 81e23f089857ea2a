import traceback

import numpy as np
import pytest

from ownmem import OpenAIEmbedder, ProviderError
from tests.support.engines import EMBEDDER
from tests.support.openai_server import OpenAIServer


@pytest.fixture
def server():
    with OpenAIServer() as running:
        yield running


def test_save_and_recall_through_an_endpoint_that_is_busy_at_first(server, location, opened):
    server.reply({}, 429)
    engine = opened(location, embedder=OpenAIEmbedder("mini", base_url=server.url, api_key="k"))
    mem = engine.for_user("kim")
    mem.save_many(["has asthma", "owns a bicycle"])
    assert mem.recall("breathing")[0].content == "has asthma"
    assert engine.fingerprint == "openai:mini"
    assert {(r.body["model"], r.headers["Authorization"]) for r in server.requests} == {
        ("mini", "Bearer k")
    }


def test_many_texts_go_in_several_requests(server):
    texts = ["tea", "chess", "rain"] * 50
    vectors = OpenAIEmbedder("mini", base_url=server.url).embed(texts)
    assert np.allclose(vectors, EMBEDDER.embed(texts))
    assert [len(request.body["input"]) for request in server.requests] == [96, 54]


@pytest.mark.parametrize("first", [{"index": 0}, {}], ids=["numbered", "zero-left-out"])
def test_vectors_are_ordered_by_index(server, first):
    server.reply({"data": [{"index": 1, "embedding": [2.0]}, {**first, "embedding": [1.0]}]})
    assert OpenAIEmbedder("mini", base_url=server.url).embed(["a", "b"]) == [[1.0], [2.0]]


def test_the_environments_openai_account_is_not_sent(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "from-the-environment")
    OpenAIEmbedder("mini", base_url=server.url).embed(["tea"])
    assert "from-the-environment" not in str(server.requests[0].headers)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"error": {"message": "bad key for: has asthma"}}, 401, "HTTP 401"),
        (b"has asthma", 502, "HTTP 502"),
        (b"<html>has asthma</html>", 200, "format"),
        ({"error": "has asthma"}, 200, "format"),
        ({"data": [{"index": 0, "embedding": [1.0]}] * 2}, 200, "one vector for each"),
        ({"data": [{"index": 0, "embedding": [float("nan")]}]}, 200, "not finite"),
    ],
)
def test_a_bad_answer_is_named_and_not_quoted(server, location, opened, body, status, cause):
    server.reply(body, status)
    embedder = OpenAIEmbedder("mini", base_url=server.url, max_retries=0)
    mem, text = opened(location, embedder=embedder).for_user("kim"), "has asthma"
    with pytest.raises(ProviderError, match=cause) as caught:
        mem.save(text)
    assert text not in "".join(traceback.format_exception(caught.value))
    assert mem.memories().items == []


def test_a_silent_endpoint_times_out(server):
    server.hang()
    with pytest.raises(ProviderError, match="timed out"):
        OpenAIEmbedder("mini", base_url=server.url, timeout=0.1, max_retries=0).embed(["tea"])
