#!/usr/bin/env python3
"""The event is JSON on standard input, and the options of hook.toml are JSON in HOOKCTL_OPTIONS."""

import json
import os
import sys
from typing import Any


def main() -> int:
    event: dict[str, Any] = json.load(sys.stdin.buffer)
    options: dict[str, Any] = json.loads(os.environ.get("HOOKCTL_OPTIONS", "{}"))

    # Exit code 2 does not deny a permission request; only this answer does. With no answer, the user is asked.
    if (options.get("block") or "[block-me]") in json.dumps(event.get("tool_input"), ensure_ascii=False):
        decision = {"behavior": "deny", "message": "Blocked: it holds the text that this hook looks for."}
        print(json.dumps({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
