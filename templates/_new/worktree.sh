#!/bin/sh
# The event is JSON on standard input. This hook takes the place of the client's own way to make a worktree.
set -eu

name=$("${HOOKCTL:-hookctl}" field name)
path=$(git rev-parse --show-toplevel)/${HOOKCTL_OPTION_FOLDER:-.worktrees}/${name:-test}

# Standard output must be the new worktree's path and nothing else.
git worktree add --detach "$path" >&2
printf '%s\n' "$path"
