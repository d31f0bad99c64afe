#!/usr/bin/env python3
"""The event is JSON on standard input, and the options of hook.toml are JSON in HOOKCTL_OPTIONS."""

import json
import os
import sys
from typing import Any


def main() -> int:
    event: dict[str, Any] = json.load(sys.stdin.buffer)
    options: dict[str, Any] = json.loads(os.environ.get("HOOKCTL_OPTIONS", "{}"))

    # Nothing can be blocked here. Standard output becomes context for the model, so logs go to standard error.
    print(options.get("context", ""))
    print(f"The working folder is {event.get('cwd')}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
