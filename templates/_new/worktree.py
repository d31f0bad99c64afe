#!/usr/bin/env python3
"""The event is JSON on standard input, and the options of hook.toml are JSON in HOOKCTL_OPTIONS."""

import json
import os
import subprocess
import sys
from typing import Any


def main() -> int:
    event: dict[str, Any] = json.load(sys.stdin.buffer)
    options: dict[str, Any] = json.loads(os.environ.get("HOOKCTL_OPTIONS", "{}"))

    # This hook takes the place of the client's own way to make a worktree.
    root = subprocess.check_output(["git", "rev-parse", "--show-toplevel"], encoding="utf-8").strip()
    path = os.path.join(root, options.get("folder") or ".worktrees", event.get("name") or "test")

    # Standard output must be the new worktree's path and nothing else.
    subprocess.run(["git", "worktree", "add", "--detach", path], stdout=sys.stderr, check=True)
    print(path)
    return 0


if __name__ == "__main__":
    sys.exit(main())
