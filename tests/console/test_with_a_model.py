"""The Console of an engine whose language model is a mock endpoint."""

import pytest
from playwright.sync_api import expect

import ownmem
from tests.console.steps import press
from tests.memories.test_distilling import Model, say
from tests.support.openai_server import OpenAIServer


@pytest.fixture
def model():
    return Model()


@pytest.fixture
def engine(opened, location, model):
    with OpenAIServer() as server:
        server.chat = model
        yield opened(location, llm=ownmem.OpenAILLM("chat", base_url=server.url, max_retries=0))


def test_a_distilled_fact_is_in_the_profile_and_is_forgotten_there(page, mem, model):
    say(mem, "dinner", "Which dishes have no peanuts in them?")
    model.facts = ["Is allergic to peanuts"]
    mem.index()
    page.goto("/")
    fact = page.get_by_role("listitem").filter(has_text="Is allergic to peanuts")
    press(fact, "Forget")
    press(page.get_by_role("dialog"), "Forget")
    expect(fact).to_have_count(0)
    assert mem.memories(kinds=["fact"]).items == []


def test_a_conflict_that_only_the_model_sees_is_settled(page, mem, model):
    mem.save("Cycles everywhere")
    model.relation = "conflict"
    mem.save("Drives a van everywhere")
    page.goto("/#/conflicts")
    expect(page.get_by_text("Cycles everywhere")).to_be_visible()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press("2")
    assert [each.content for each in mem.memories().items] == ["Drives a van everywhere"]
