"""usage: doc_examples.py FOLDER PAGE...

Writes the two code blocks after each `<!-- example: NAME -->` of the pages to
FOLDER/NAME.before and FOLDER/NAME.after.
"""

import re
import sys
from pathlib import Path

EXAMPLE = r"<!-- example: ([\w-]+).*?```mlir\n(.*?)```.*?```mlir\n(.*?)```"

for page in sys.argv[2:]:
    text = Path(page).read_text(encoding="utf-8")
    for name, before, after in re.findall(EXAMPLE, text, re.DOTALL):
        Path(sys.argv[1], f"{name}.before").write_text(before)
        Path(sys.argv[1], f"{name}.after").write_text(after)
