from ownmem.index import blocks
from ownmem.store import packing


def stored_chunks(tx):
    every = (block for some in blocks.since(tx, 0) for block in some)
    return [chunk for block in every for chunk in packing.unpacked(block)]
