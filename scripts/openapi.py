"""Print the daemon's OpenAPI document, without the headers and failures that all routes share."""

import json
from pathlib import Path
from types import SimpleNamespace

from ownmem.client.settings import Settings
from ownmem.daemon.app import create_app

document = create_app(SimpleNamespace(settings=Settings(Path()))).openapi()
for path in document["paths"].values():
    for operation in path.values():
        given = operation.get("parameters", ())
        operation["parameters"] = [each for each in given if each["in"] != "header"]
        operation["responses"] = {s: r for s, r in operation["responses"].items() if s < "3"}
print(json.dumps(document))
