"""What a host knows about a visitor. Two spellings are made one only where that is certain."""

import re
import string
import unicodedata
from dataclasses import dataclass, field
from typing import Final, Literal, Self, get_args

from ownmem.errors import InvalidInputError
from ownmem.values import checks

SignalKind = Literal["email", "phone", "sso", "device", "name"]

# Everyone whose value is missing would share these.
_MISSING: Final = re.compile(
    r"(?i)default|none|null|nil|undefined|unknown|anonymous|guest|n/a|true|false"
    r"|\[object object\]|(?-i:NaN|nan)|[\W_0]*"
)
_EMAIL: Final = re.compile(r"[^@\s<>,;]+@[^@\s<>,;]+")
_PHONE: Final = re.compile(r"\+?[0-9]{5,15}")
_PHONE_PUNCTUATION: Final = re.compile(r"[\s().\-\u2010-\u2015]")
# Unicode's case rules would turn other people's addresses into ASCII ones (the Kelvin sign to k).
_ASCII_LOWER: Final = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True, slots=True)
class Signal:
    """One thing known about a visitor. `verified` means that this visitor has proved it.

    A value that is blank or looks missing, such as "null", "unknown" or all zeros, is refused.
    """

    kind: SignalKind
    value: str = field(repr=False)
    verified: bool = False
    issuer: str | None = field(default=None, repr=False)

    @classmethod
    def email(cls, value: str, *, verified: bool = False) -> Self:
        """Compared without ASCII letter case. Dots and `+tags` count."""
        return cls("email", value, verified)

    @classmethod
    def phone(cls, value: str, *, verified: bool = False) -> Self:
        """Compared without punctuation. A verified one needs its `+` country code."""
        return cls("phone", value, verified)

    @classmethod
    def sso(cls, issuer: str, subject: str | int, *, verified: bool = False) -> Self:
        """An account at a sign-in provider, compared exactly."""
        text = str(subject) if type(subject) is int else checks.name(subject, "The SSO subject")
        return cls("sso", text, verified, issuer)

    @classmethod
    def device(cls, value: str) -> Self:
        """An id that cannot be guessed, such as a random cookie. It is compared exactly."""
        return cls("device", value)

    @classmethod
    def name(cls, value: str) -> Self:
        """Compared without letter case or extra spaces."""
        return cls("name", value)

    def __post_init__(self) -> None:
        checks.one_of(self.kind, "A signal's kind", get_args(SignalKind))
        if not isinstance(self.verified, bool):
            raise InvalidInputError("verified must be True or False.")
        if self.verified and self.kind in ("device", "name"):
            raise InvalidInputError(f"A {self.kind} can be shared, so it is never verified.")
        if self.kind == "sso":
            _present(self.issuer, "The SSO issuer")
        elif self.issuer is not None:
            raise InvalidInputError("Only an SSO signal has an issuer. Leave it out.")
        value = _present(self.value, f"The {self.kind} signal")
        if self.kind == "email":
            value = _email(value)
        elif self.kind == "phone":
            value = _phone(value, self.verified)
        elif self.kind == "name":
            value = " ".join(unicodedata.normalize("NFC", value.casefold()).split())
        object.__setattr__(self, "value", value)


def _present(value: object, what: str) -> str:
    text = checks.name(value, what)
    if _MISSING.fullmatch(text.strip()):
        raise InvalidInputError(f"{what} looks like a missing value. Leave the signal out.")
    return text


def _email(value: str) -> str:
    if not _EMAIL.fullmatch(address := value.strip()):
        raise InvalidInputError("An email signal is one bare address, such as maya@example.com.")
    return address.translate(_ASCII_LOWER)


def _phone(value: str, verified: bool) -> str:
    if not _PHONE.fullmatch(number := _PHONE_PUNCTUATION.sub("", value)):
        raise InvalidInputError("A phone signal has 5 to 15 digits, such as +1 202 555 0143.")
    if verified and not number.startswith("+"):
        raise InvalidInputError(
            "A verified phone number starts with + and its country code. Without one, people in "
            "two countries can have the same number."
        )
    return number
