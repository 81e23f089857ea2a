import subprocess
import sys

import pytest

from ownmem.profile.skimmer import are_sensitive

CODE = """def retry(job, attempts=3):
    for attempt in range(attempts):
        try:
            return job.run()
        except TimeoutError:
            log.warning("worker %s timed out, restarting it", job.name)
    raise RuntimeError("no attempts left")
"""
CHAT = "The build is green again. I moved the config into its own file and renamed two tests. "


@pytest.mark.parametrize(
    "text",
    [
        "I was diagnosed with lupus in March",
        "I take sertraline every morning.",
        "Since you have diabetes, skip the dessert.",
        "my boyfriend cheated on me",
        "I earn 52,000 a year and have a lot of debt",
        "I'm Muslim and I pray at the mosque",
        "I voted for the Democrats",
        "I was arrested two years ago",
        "I HAVE CANCER AND START CHEMOTHERAPY SOON",
        "我得了糖尿病",
        "у меня большие долги по кредитам",
        "mi hermana tiene cáncer de mama",
        "Ich lasse mich scheiden",
    ],
)
def test_each_subject_is_sensitive_in_any_voice_or_language(text):
    assert are_sensitive([text]) == [True]


@pytest.mark.parametrize(
    "text",
    [
        "kill the process",
        "the health check fails",
        "fix the payment form's CSS",
        "I live in Bristol and cycle to work.",
        "My dog is called Rex",
        "我喜欢打篮球",
        CODE,
        CHAT * 20,
    ],
    ids=lambda text: text[:30],
)
def test_code_and_everyday_life_are_not(text):
    assert are_sensitive([text]) == [False]


@pytest.mark.parametrize(
    "around",
    [CHAT * 100, CODE * 100, "and then we moved the config into its own file " * 100],
    ids=["prose", "code", "one sentence"],
)
def test_one_part_makes_a_long_text_sensitive(around):
    assert are_sensitive([f"{around}I was diagnosed with cancer last week {around}"]) == [True]


def test_each_text_is_judged_by_itself_and_a_blank_one_is_not_sensitive():
    texts = ["", "I have epilepsy", " \r\n", "▁", "Likes green tea"]
    assert are_sensitive(texts) == [False, True, False, False, False]
    assert are_sensitive([]) == []


def test_it_does_not_load_the_readers_network():
    program = (
        "import sys; from ownmem.profile.skimmer import are_sensitive; "
        "print(are_sensitive(['I have epilepsy']), 'onnxruntime' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[True] False\n"
