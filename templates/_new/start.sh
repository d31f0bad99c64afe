#!/bin/sh
# The event is JSON on standard input, and each option of hook.toml a variable HOOKCTL_OPTION_NAME.
set -eu

# Nothing can be blocked here. Standard output becomes context for the model, so logs go to standard error.
printf '%s\nThe working folder is %s.\n' "${HOOKCTL_OPTION_CONTEXT:-}" "$("${HOOKCTL:-hookctl}" field cwd)"
