"""Metrics and spans. They name the route and the status, and nothing that a caller chose."""

import os
import time
from typing import Final

from opentelemetry import trace
from prometheus_client import CollectorRegistry, Histogram, generate_latest, multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SHARED_FOLDER: Final = "PROMETHEUS_MULTIPROC_DIR"  # where workers add up their counts

_REGISTRY: Final = CollectorRegistry()
_REQUESTS: Final = Histogram(
    "ownmem_request_seconds", "Requests to the daemon", ("route", "status"), registry=_REGISTRY
)


class Measured:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        status, began = 0, time.perf_counter()

        async def noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        with trace.get_tracer("ownmem").start_as_current_span(
            "ownmem", record_exception=False, set_status_on_exception=False
        ) as span:
            try:
                await self._app(scope, receive, noted)
            finally:
                route = getattr(scope.get("route"), "name", "none")
                span.update_name(f"ownmem.{route}")
                span.set_attribute("http.response.status_code", status)
                _REQUESTS.labels(route, status).observe(time.perf_counter() - began)


def metrics() -> bytes:
    if SHARED_FOLDER not in os.environ:
        return generate_latest(_REGISTRY)
    multiprocess.MultiProcessCollector(everyones := CollectorRegistry())  # type: ignore[no-untyped-call]
    return generate_latest(everyones)
