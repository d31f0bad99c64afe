#!/usr/bin/env python3
"""The event is JSON on standard input, and the options of hook.toml are JSON in HOOKCTL_OPTIONS."""

import json
import os
import sys
from typing import Any


def main() -> int:
    event: dict[str, Any] = json.load(sys.stdin.buffer)
    options: dict[str, Any] = json.loads(os.environ.get("HOOKCTL_OPTIONS", "{}"))

    # To object: the reason on standard error, and exit code 2. `hookctl test` says what the client then does.
    if (options.get("block") or "[block-me]") in json.dumps(event, ensure_ascii=False):
        print("Blocked: the event holds the text that this hook looks for.", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
