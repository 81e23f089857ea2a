import asyncio

import agents
import pydantic_ai
import pytest
from agents.testing import ScriptedModel, assistant_message
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import ParrotFakeChatModel
from langchain_core.messages import AIMessage
from pydantic_ai.models.test import TestModel as PydanticModel

from ownmem.integrations import langchain, openai_agents
from ownmem.integrations.pydantic_ai import Memory


def by_pydantic_ai(mem, prompt):
    agent = pydantic_ai.Agent(PydanticModel(custom_output_text="Noted"))
    result = asyncio.run(agent.run(prompt, capabilities=[Memory(mem, "chat")]))
    return result.all_messages()[0].instructions or ""


def by_openai_agents(mem, prompt):
    model = ScriptedModel([[assistant_message("Noted")]])
    agent = openai_agents.with_memory(agents.Agent("helper", model=model), mem, "chat")
    asyncio.run(
        agents.Runner.run(agent, prompt, run_config=agents.RunConfig(tracing_disabled=True))
    )
    return model.calls[0].system_instructions or ""


def by_langchain(mem, prompt):
    seen = []

    class Model(ParrotFakeChatModel):
        def _generate(self, messages, *arguments, **options):
            seen.append(messages[0].content)
            return super()._generate([AIMessage("Noted")], *arguments, **options)

    agent = create_agent(Model(), middleware=[langchain.Memory(mem, "chat")])
    agent.invoke({"messages": [("user", prompt)]})
    return seen[0]


@pytest.mark.parametrize("run", [by_pydantic_ai, by_openai_agents, by_langchain])
@pytest.mark.parametrize("is_remote", [False, True])
def test_a_run_gets_the_brief_and_is_remembered(opened, folder, relay, run, is_remote):
    engine = opened(folder)
    mem = (relay.to(engine) if is_remote else engine.for_user)("kim")
    said = ["I'm allergic to shellfish.", "Find me a restaurant"]
    run(mem, said[0])
    assert "allergic to shellfish" in run(mem, said[1])
    assert [turn.content for turn in mem.messages("chat")] == [said[0], "Noted", said[1], "Noted"]
