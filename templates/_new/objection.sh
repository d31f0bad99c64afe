#!/bin/sh
# The event is JSON on standard input, and each option of hook.toml a variable HOOKCTL_OPTION_NAME.
set -eu

# To object: the reason on standard error, and exit code 2. `hookctl test` says what the client then does.
# This searches the whole event; `"$HOOKCTL" field NAME` prints one field of it.
case $(cat) in
  *"${HOOKCTL_OPTION_BLOCK:-[block-me]}"*)
    echo "Blocked: the event holds the text that this hook looks for." >&2
    exit 2
    ;;
esac
