"""Lists the archives of MLIR that name a blob function, and those not known to."""

import re
import sys
from pathlib import Path

facts = dict(line.split("=", 1) for line in Path(sys.argv[1]).read_text().splitlines())
names = re.compile(facts["blob_names"].encode())
found = set()
for archive in Path(sys.argv[2]).glob("libMLIR*.a"):
    content = archive.read_bytes()
    if b"Resource" in content and names.search(content):
        found.add(archive.stem.removeprefix("lib"))
print("touches blobs:", *sorted(found))
print("not listed:", *sorted(found - set(facts["upstream_libraries"].split(";"))))
