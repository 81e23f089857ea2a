from tests.support.embedders import OtherSpace
from tests.support.engines import open_engine

MESSAGE = "Which train goes to Bergen?"


class Asymmetric(OtherSpace):
    def __init__(self):
        super().__init__(width=383)

    def embed_queries(self, texts):
        return self.embed([f"query: {text}" for text in texts])


def times_embedded(tmp_path, embedder, asker, teller):
    with open_engine(tmp_path, embedder=embedder) as engine:
        for name in (asker, teller):
            engine.for_user(name).save("I live in Oslo.")
        engine.for_user(asker).brief(MESSAGE)
        embedder.texts.clear()
        engine.for_user(teller).add_messages([{"role": "user", "content": MESSAGE}])
        count = embedder.texts.count(MESSAGE)
        assert engine.for_user(teller).recall("train")[0].content == MESSAGE
    return count


def test_a_message_that_was_the_query_is_not_embedded_again(tmp_path):
    assert times_embedded(tmp_path, OtherSpace(), "kim", "kim") == 0


def test_one_persons_query_is_nothing_to_another(tmp_path):
    assert times_embedded(tmp_path, OtherSpace(), "kim", "ana") == 1


def test_a_query_that_is_embedded_differently_does_not_stand_for_the_message(tmp_path):
    assert times_embedded(tmp_path, Asymmetric(), "kim", "kim") == 1
