"""The host's own sign-in: a JWT stands for the person whose user id is its subject."""

from typing import Final

import jwt

from ownmem.client.settings import Settings
from ownmem.errors import InvalidOwnerError, StoreError, UnauthorizedError
from ownmem.owner import Owner, owner_of_user

# No shared-secret algorithm: the keys are public.
_ALGORITHMS: Final = [f"{a}{bits}" for a in ("RS", "PS", "ES") for bits in (256, 384, 512)] + [
    "EdDSA"
]
_REFETCH_SECONDS: Final = 1  # at the soonest, for a key that is not known


class Issuer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._keys = jwt.PyJWKClient(
            settings.jwks_url or "", timeout=5, cooldown_duration=_REFETCH_SECONDS
        )

    def owner_of(self, token: str) -> Owner:
        try:
            claims = jwt.decode(
                token,
                self._keys.get_signing_key_from_jwt(token),
                algorithms=_ALGORITHMS,
                issuer=self._settings.jwt_issuer,
                audience=self._settings.jwt_audience,
                options={"require": ["exp", "sub"], "verify_iat": False},
            )
            return owner_of_user(claims["sub"])
        except jwt.PyJWKClientConnectionError:
            raise StoreError("The issuer's keys could not be fetched. Try again.") from None
        except (jwt.PyJWTError, InvalidOwnerError, ValueError) as error:
            raise UnauthorizedError(f"The token was refused: {type(error).__name__}.") from None
