"""Long-term memory for AI agents, kept per person."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ownmem.client.errors import DaemonError as DaemonError
    from ownmem.client.remote import Server as Server
    from ownmem.client.remote import connect as connect
    from ownmem.conflicts.judge import Judge as Judge
    from ownmem.conflicts.judge import Verdict as Verdict
    from ownmem.engine import Engine as Engine
    from ownmem.engine import open as open  # noqa: A004
    from ownmem.entities.extractor import Extraction as Extraction
    from ownmem.entities.extractor import Extractor as Extractor
    from ownmem.entities.extractor import Link as Link
    from ownmem.entities.extractor import Name as Name
    from ownmem.errors import *  # noqa: F403
    from ownmem.handle import OwnerMemory as OwnerMemory
    from ownmem.handle.aio import AsyncOwnerMemory as AsyncOwnerMemory
    from ownmem.handle.space import SpaceMemory as SpaceMemory
    from ownmem.identity.identities import Identities as Identities
    from ownmem.identity.policy import Policy as Policy
    from ownmem.identity.signals import Signal as Signal
    from ownmem.importers import Connectors as Connectors
    from ownmem.providers.embedder import Embedder as Embedder
    from ownmem.providers.llm import LLM as LLM
    from ownmem.providers.local import LocalEmbedder as LocalEmbedder
    from ownmem.providers.openai_api import OpenAIEmbedder as OpenAIEmbedder
    from ownmem.providers.openai_api import OpenAILLM as OpenAILLM
    from ownmem.providers.openai_api import OpenAITranscriber as OpenAITranscriber
    from ownmem.records import *  # noqa: F403
    from ownmem.records.briefs import *  # noqa: F403
    from ownmem.records.documents import *  # noqa: F403
    from ownmem.records.entities import *  # noqa: F403
    from ownmem.records.forgetting import *  # noqa: F403
    from ownmem.records.identity import *  # noqa: F403
    from ownmem.records.importers import *  # noqa: F403
    from ownmem.records.messages import *  # noqa: F403
    from ownmem.records.spaces import *  # noqa: F403
    from ownmem.records.transfer import *  # noqa: F403
    from ownmem.records.upkeep import *  # noqa: F403
    from ownmem.values.owner import SENTINEL_OWNER as SENTINEL_OWNER
    from ownmem.values.owner import owner_id_for as owner_id_for

    __version__: str
else:
    # Each name loads at first use, so that a thin client starts without numpy or a database.
    _PUBLIC = {
        "handle.aio": "AsyncOwnerMemory",
        "conflicts.judge": "Judge Verdict",
        "client.errors": "DaemonError",
        "client.remote": "Server connect",
        "entities.extractor": "Extraction Extractor Link Name",
        "importers": "Connectors",
        "engine": "Engine open",
        "errors": """AccessError LimitError UnauthorizedError
            EmbeddingMismatchError ErasedError InvalidInputError InvalidOwnerError
            MissingExtraError NotFoundError OwnmemError ProviderError StaleError StoreError""",
        "handle": "OwnerMemory",
        "handle.space": "SpaceMemory",
        "identity.identities": "Identities",
        "identity.policy": "Policy",
        "identity.signals": "Signal",
        "values.owner": "SENTINEL_OWNER owner_id_for",
        "providers.embedder": "Embedder",
        "providers.local": "LocalEmbedder",
        "providers.openai_api": "OpenAIEmbedder OpenAILLM OpenAITranscriber",
        "providers.llm": "LLM",
        "records": "Conflict Erased Hit Indexed Memory Page Saved Settings Source Statement",
        "records.briefs": "Brief BriefEntry",
        "records.importers": "Imported SkippedRecord",
        "records.documents": "Document Note Problem Scratchpad",
        "records.forgetting": "Cut ForgetPlan Mention Session SessionPage",
        "records.entities": "CoMention Entity EntityConflict EntityMerge Graph Related Relation",
        "records.identity": "Resolution Review",
        "records.messages": "Receipt",
        "records.spaces": "Member Shared Sharing",
        "records.transfer": "Copied Exported Restored",
        "records.upkeep": "ReconcileRun ReconcileSettings Reembedded Undone",
    }
    _MODULES = {name: module for module, names in _PUBLIC.items() for name in names.split()}
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("ownmem")
        if name not in _MODULES:
            raise AttributeError(f"module 'ownmem' has no attribute {name!r}")
        return getattr(import_module(f"ownmem.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
