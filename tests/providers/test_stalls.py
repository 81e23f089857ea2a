import json
import socket
import threading
import time
from contextlib import suppress

import pytest

import ownmem
from tests.support.openai_server import OpenAIServer


def test_the_timeout_ends_a_reply_that_drips():
    def drip(listener):
        with listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 99999999\r\n\r\n")
            while True:
                connection.sendall(b" ")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=[listener], daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        with pytest.raises(ownmem.ProviderError, match="timed out"):
            ownmem.OpenAILLM("m", base_url=url, timeout=1).complete("system", "user")


@pytest.mark.parametrize("refusal", [(403, {"error": {}}), (200, {"choices": [{"index": 0}]})])
@pytest.mark.parametrize("refused", ["arsenic", ""])
def test_one_refused_text_is_set_aside_and_a_barred_key_sets_none(
    opened, location, refusal, refused
):
    def answer(request):
        if refused in request.body["messages"][1]["content"]:
            return refusal
        turns = json.loads(request.body["messages"][1]["content"])
        facts = [{"content": t["text"], "turns": [t["id"]]} for t in turns.get("turns", ())]
        reply = {"facts": facts, "texts": [], "verdicts": []}
        return 200, {"choices": [{"message": {"content": json.dumps(reply)}}]}

    with OpenAIServer() as server:
        server._http.answer = answer
        llm = ownmem.OpenAILLM("m", base_url=server.url)
        mem = opened(location, llm=llm, judge=Lenient(), extractor=Blind()).for_user("kim")
        said = ["I keep bees", "How much arsenic is in rice?", "I play the oboe"]
        ids = mem.add_messages([{"role": "user", "content": text} for text in said])
        done = mem.index()
    facts = {each.content for each in mem.memories(kinds="fact").items}
    if refused:
        assert (facts, done.pending) == ({said[0], said[2]}, 0)
        assert ids[1] in done.warnings[0]
    else:
        assert (facts, done.pending) == (set(), 6)


class Lenient:
    def compare(self, new, existing):
        return [ownmem.Verdict("coexist")] * len(existing)


class Blind:
    def extract(self, texts):
        return [ownmem.Extraction((), ())] * len(texts)
