"""Running the daemon: one for each home, on loopback."""

import logging
import socket
from collections.abc import Sequence

import uvicorn

from ownmem.client.errors import DaemonError
from ownmem.client.home import daemon_lock
from ownmem.client.settings import HOST, Settings
from ownmem.daemon.app import Extension, create_app
from ownmem.daemon.background import Background
from ownmem.daemon.startup import open_engine
from ownmem.daemon.state import Daemon
from ownmem.owner import SENTINEL_OWNER, Owner

_SHUTDOWN_SECONDS = 5

log = logging.getLogger("ownmem")


def serve(settings: Settings, owner: Owner | None, extensions: Sequence[Extension] = ()) -> None:
    """Serve until asked to stop, with `owner` as the default owner."""
    with daemon_lock(settings), _listener(settings) as listener, open_engine(settings) as engine:
        daemon = Daemon(settings, engine, owner or Owner(SENTINEL_OWNER), Background(engine))
        log.info("Serving %s at %s", settings.home, settings.url)
        Server(daemon, extensions).run([listener])


class Server(uvicorn.Server):
    def __init__(self, daemon: Daemon, extensions: Sequence[Extension] = ()) -> None:
        config = uvicorn.Config(
            create_app(daemon, extensions),
            log_level="warning",
            access_log=False,  # a URL can hold a name, a path or a session id
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)
        self._stopping = daemon.stopping

    async def on_tick(self, counter: int) -> bool:
        return self._stopping.is_set() or await super().on_tick(counter)


def _listener(settings: Settings) -> socket.socket:
    try:
        listener = socket.create_server((HOST, settings.port), backlog=1024)
    except OSError:
        raise DaemonError(
            f"Port {settings.port} is in use or not allowed. Set OWNMEM_PORT to a free one."
        ) from None
    # Accepted connections inherit it. Without it, each reply waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
