"""Finding a visitor's owner, for a service."""

from ownmem.daemon.binding import TheDaemon
from ownmem.daemon.routes import area
from ownmem.daemon.strictness import Body
from ownmem.errors import InvalidInputError
from ownmem.identity.signals import Signal, SignalKind
from ownmem.records.identity import Resolution, Review, ReviewStatus

router = area("identities", prefix="/v1/identities")


class GivenSignal(Body):
    kind: SignalKind
    value: str
    verified: bool = False
    issuer: str | None = None


class Visit(Body):
    signals: list[GivenSignal]


@router.post("/resolve")
def resolve_identity(daemon: TheDaemon, body: Visit) -> Resolution:
    if daemon.settings.identity_key is None:
        raise InvalidInputError("Resolving needs a secret. Set OWNMEM_IDENTITY_KEY on the server.")
    return daemon.engine.identities.resolve(Signal(**dict(each)) for each in body.signals)


@router.get("/reviews")
def list_reviews(
    daemon: TheDaemon,
    status: ReviewStatus | None = None,
    limit: int | None = None,
    after: str | None = None,
) -> list[Review]:
    return daemon.engine.identities.reviews(status=status, limit=limit, after=after)


@router.post("/reviews/{id}/approve")
def approve_review(daemon: TheDaemon, id: str) -> Review:
    return daemon.engine.identities.approve(id)


@router.post("/reviews/{id}/reject")
def reject_review(daemon: TheDaemon, id: str) -> Review:
    return daemon.engine.identities.reject(id)


@router.post("/reviews/{id}/undo")
def undo_review(daemon: TheDaemon, id: str) -> Review:
    return daemon.engine.identities.undo(id)
