"""What docs/deployment.md tells people to copy, so that the tests run that very text."""

import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"


def block_of_the_manual(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
