"""Masking secrets by their form. A password that is only written out in words has none."""

import re
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:  # a hook masks its prompt, and must start without numpy
    from ownmem.corpus.writing import Draft

_PREFIXED: Final = (
    r"sk-[\w-]{20,}",  # OpenAI, Anthropic and many that follow them
    r"[rs]k_(?:live|test)_\w{16,}|whsec_\w{24,}",  # Stripe
    r"gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w.-]{20,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{35}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}",  # Google
    r"(?:xox[abeoprs]|xapp)-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
    r"(?:hf|npm|gsk|r8|dop_v1|shpat|sbp)_[A-Za-z0-9]{30,}|om_[\w-]{43}|(?:pypi|xai|pplx)-[\w-]{40,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}|\d{8,10}:AA[\w-]{30,}",  # SendGrid, Telegram
)
_NAMED: Final = r"(?:api[_ -]?key|secret|token|passw(?:or)?d|access[_-]?key)"
# In each, the group is what is masked.
_PATTERNS: Final = (
    (
        "private key",
        r"(?s)(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,9}-----.*?(?:-----END [A-Z ]+-----|\Z))",
    ),
    ("password", r"://[^\s:/@]{0,200}:([^\s/\[]{1,200})@"),
    ("token", r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    ("API key", rf"(?a)(?<![\w-])({'|'.join(_PREFIXED)})"),
    ("token", r"(?ai)\b(?:bearer|authorization: basic) (?=[\w.~+/-]{0,99}\d)([\w.~+/-]{16,}=*)"),
    (
        "secret",
        rf"""(?ai){_NAMED}["']? ?(?:[:=]| is) ?["']?(?=[^\s"']{{0,99}}\d)([^\s"'\[]{{8,}})""",
    ),
    (
        "card number",
        r"(?a)(?<![\w+.-])([2-6]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?![\w-])",
    ),
)
_COMPILED: Final = [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS]
_NAMES_A_SECRET: Final = re.compile(rf"(?i){_NAMED}$")


def masked(text: str, found: set[str] | None = None) -> str:
    """The kinds that it finds are added to `found`."""
    for kind, pattern in _COMPILED:

        def mask(match: re.Match[str], kind: str = kind) -> str:
            if kind == "card number" and not _passes_luhn(match[1]):
                return match[0]
            if found is not None:
                found.add(kind)
            start, stop = (at - match.start() for at in match.span(1))
            # The line ends stay, so that a citation's line numbers hold.
            return (
                f"{match[0][:start]}[{kind} removed]"
                + "\n" * match[1].count("\n")
                + match[0][stop:]
            )

        text = pattern.sub(mask, text)
    return text


def masked_json(value: Any, found: set[str] | None = None, name: str = "") -> Any:  # noqa: ANN401
    if isinstance(value, dict):
        return {key: masked_json(each, found, key) for key, each in value.items()}
    if isinstance(value, list):
        return [masked_json(each, found, name) for each in value]
    if not isinstance(value, str):
        return value
    label = "secret=" * bool(_NAMES_A_SECRET.search(name))
    return masked(label + value, found).removeprefix(label)


def mask(draft: "Draft") -> list[str]:
    """Mask a draft's text and metadata, and return the kinds that were found."""
    found: set[str] = set()
    draft.content = masked(draft.content, found)
    draft.metadata = masked_json(draft.metadata, found)
    return sorted(found)


def _passes_luhn(number: str) -> bool:
    digits = [int(each) for each in reversed(number) if each.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * each, 10)) for each in digits[1::2])) % 10 == 0
