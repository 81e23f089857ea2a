"""The profile: what the person has said about themselves."""

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records import Memory, Statement


class ProfileMethods(Bound):
    @Route("GET", "/v1/profile")
    def profile(self, *, sensitive: bool = True) -> list[Statement]:
        """What is true of the person now, in their own words, the most important first.

        Args:
            sensitive: False leaves out health, sex, money, faith, politics and the law.
        """
        from ownmem.documents import sync
        from ownmem.profile import listing

        sync.at_first_use(self._scope)
        return listing.profile(self._scope, sensitive=sensitive)

    @Route("DELETE", "/v1/profile/{id}")
    def dismiss_statement(self, id: str) -> None:
        """Take the wrong statement `id` out of the profile, with its repeats. Its source stays."""
        from ownmem.profile import listing
        from ownmem.spaces.following import followed

        with followed(self._scope):
            listing.dismiss(self._scope, id)

    @Route("POST", "/v1/profile/{id}/restore")
    def restore_statement(self, id: str) -> None:
        """Undo the dismissal of the statement `id` and its repeats. It is not shared again."""
        from ownmem.profile import listing

        listing.restore(self._scope, id)

    @Route("POST", "/v1/profile/{id}/correct", adds=True)
    def correct_statement(self, id: str, content: str) -> Memory:
        """Put `content` in the place of the statement `id` and its repeats, and keep the history.

        It returns the memory that now holds the words.

        A saved memory gets a new version. A turn or a note stays as it was written: its statement
        is dismissed, and the correction is saved as a fact with its project and metadata.
        `replaces` has the old words while their source stays, and the metadata's `corrects` has the
        old id. What the wrong statement had replaced stays out, unless the correction speaks of the
        same thing and replaces nothing: "I only visited Porto" brings Lisbon back.
        """
        from ownmem.memories import corrections
        from ownmem.spaces import editing

        with editing.passed_on(self._scope, id, content) as scope:
            return corrections.correct(scope, id, content)

    @Route("PUT", "/v1/pins/{id}")
    def pin(self, id: str) -> None:
        """Keep the statement or memory `id` in every brief with a profile.

        It comes first, is never cut short and never fades. If something later replaces it, the
        brief shows both. A pin follows its memory through edits, corrections, merges and archives,
        and if an edit changes the pinned words, all of the memory is pinned. Deletion, dismissal,
        `expires_at`, filters and `sensitive=False` all outrank a pin.
        """
        from ownmem.profile import pins

        pins.pin(self._scope, id)

    @Route("DELETE", "/v1/pins/{id}")
    def unpin(self, id: str) -> None:
        """Let the statement or memory `id` take its chance in a brief again."""
        from ownmem.profile import pins

        pins.unpin(self._scope, id)
