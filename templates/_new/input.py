#!/usr/bin/env python3
"""The event is JSON on standard input, and the options of hook.toml are JSON in HOOKCTL_OPTIONS."""

import json
import os
import sys
from typing import Any


def main() -> int:
    event: dict[str, Any] = json.load(sys.stdin.buffer)
    options: dict[str, Any] = json.loads(os.environ.get("HOOKCTL_OPTIONS", "{}"))
    tool_input: dict[str, Any] = event.get("tool_input", {})
    text: str = event.get("prompt") or tool_input.get("command") or tool_input.get("file_path", "")

    # To block: the reason on standard error, and exit code 2. Any other code is a failure, not a block.
    if (options.get("block") or "[block-me]") in text:
        print("Blocked: it holds the text that this hook looks for.", file=sys.stderr)
        return 2

    # Standard output becomes context for the model, so logs go to standard error.
    print(options.get("context", ""))
    return 0


if __name__ == "__main__":
    sys.exit(main())
