import json

import pytest

import ownmem
from ownmem.providers.llm import ask
from ownmem.providers.recipe import Recipe
from tests.support.openai_server import OpenAIServer


def test_embedding_requests_suit_every_provider(monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: hush")
    with OpenAIServer() as server:
        for size in (96, 5):
            server.reply({"data": [{"index": n, "embedding": [1.0]} for n in range(size)]})
        embedder = ownmem.OpenAIEmbedder("m", base_url=f"{server.url}?api-version=2024-10-21")
        assert len(embedder.embed(["text"] * 101)) == 101
    for request in server.requests:
        assert request.path == "/v1/embeddings?api-version=2024-10-21"
        assert set(request.body) == {"model", "input"}
        assert "X-Secret" not in request.headers


def test_replies_as_providers_send_them():
    parts = [
        {"type": "thinking", "thinking": []},
        {"type": "text", "text": 'Here it is: {"a": 1}.'},
    ]
    with OpenAIServer() as server:
        server.reply({"choices": [{"message": {"content": parts}}]})
        server.reply({"error": {"code": 429, "message": "Slow down"}})
        llm = ownmem.OpenAILLM("m", base_url=server.url)
        assert ask(llm, "", {}) == {"a": 1}
        with pytest.raises(ownmem.ProviderError, match="rate limit"):
            ask(llm, "", {})


def test_a_long_text_goes_to_the_model_in_parts(opened, folder):
    with OpenAIServer() as server:
        server.chat = lambda _: '{"facts": [], "texts": []}'
        mem = opened(folder, llm=ownmem.OpenAILLM("m", base_url=server.url)).for_user("kim")
        text = "Bees swarm in May. " * 1000 + "The end."
        mem.add_messages([{"role": "assistant", "content": text}])  # to be distilled
        mem.save(text)  # to have its names found
        assert mem.index().pending == 0
    prompts = [request.body["messages"][1]["content"] for request in server.requests]
    assert max(map(len, prompts)) < 9000
    assert sum("The end." in prompt for prompt in prompts) == 2


def test_a_models_own_files_say_how_to_run_it(tmp_path):
    files = {
        "1_Pooling/config.json": {
            "pooling_mode_mean_tokens": False,
            "pooling_mode_cls_token": True,
        },
        "config_sentence_transformers.json": {"prompts": {"query": "q: ", "document": "d: "}},
        "sentence_bert_config.json": {"max_seq_length": 128},
    }

    def find(name):
        (tmp_path / "file").write_text(json.dumps(files.get(name, {})))
        return tmp_path / "file"

    assert Recipe.read(find) == Recipe("cls", "q: ", "d: ", 128)


def test_a_url_with_another_clients_parameters_opens(database, opened):
    assert opened(f"{database}?pgbouncer=true&supa=base-pooler.x").owners() == []
