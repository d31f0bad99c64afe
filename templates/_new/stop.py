#!/usr/bin/env python3
"""The event is JSON on standard input, and the options of hook.toml are JSON in HOOKCTL_OPTIONS."""

import json
import os
import sys
from typing import Any


def main() -> int:
    event: dict[str, Any] = json.load(sys.stdin.buffer)
    options: dict[str, Any] = json.loads(os.environ.get("HOOKCTL_OPTIONS", "{}"))

    # This is true once a hook has sent the model back. Without the test, the turn could go on for ever.
    if event.get("stop_hook_active"):
        return 0

    # To send the model back to work: what it should do on standard error, and exit code 2.
    # Put your own check here, such as the project's tests.
    if (options.get("block") or "[block-me]") in (event.get("last_assistant_message") or ""):
        print("Not done yet: the last message holds the text that this hook looks for.", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
