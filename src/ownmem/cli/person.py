"""The memory that the commands use."""

import os

from ownmem.client import launcher
from ownmem.client.remote import RemoteMemory
from ownmem.handle import OwnerMemory


def memory() -> OwnerMemory:
    """That of the person whom the environment names, with the daemon started if need be."""
    return RemoteMemory(launcher.connect(os.environ))
