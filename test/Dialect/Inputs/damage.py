"""usage: damage.py FILE code|size

Prints the frozen bytecode with one field of its i24 attribute changed.
"""

import sys
from pathlib import Path

data = bytearray(Path(sys.argv[1]).read_bytes())
# Three one-byte varints come first: the code, the type and the size.
blob = data.index(bytes.fromhex("010000020000"))
offset, value = {"code": (-3, 9), "size": (-1, 5)}[sys.argv[2]]
data[blob + offset] = value << 1 | 1
sys.stdout.buffer.write(data)
