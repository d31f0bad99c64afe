#!/usr/bin/env python3
"""The event is JSON on standard input, and the options of hook.toml are JSON in HOOKCTL_OPTIONS."""

import json
import os
import sys
import time
from typing import Any


def main() -> int:
    event: dict[str, Any] = json.load(sys.stdin.buffer)
    options: dict[str, Any] = json.loads(os.environ.get("HOOKCTL_OPTIONS", "{}"))

    # On this event the client neither blocks nor takes context, so a hook can only act. This one keeps a log.
    path = os.path.join(os.path.dirname(__file__), options.get("log") or "events.log")
    with open(path, "a", encoding="utf-8") as log:
        print(time.strftime("%Y-%m-%d %H:%M:%S"), event["hook_event_name"], file=log)
    return 0


if __name__ == "__main__":
    sys.exit(main())
