#!/bin/sh
# The event is JSON on standard input, and each option of hook.toml a variable HOOKCTL_OPTION_NAME.
set -eu

event=$(cat)
field() { printf '%s' "$event" | "${HOOKCTL:-hookctl}" field "$1"; }

# This is true once a hook has sent the model back. Without the test, the turn could go on for ever.
if [ "$(field stop_hook_active)" = true ]; then
  exit 0
fi

# To send the model back to work: what it should do on standard error, and exit code 2.
# Put your own check here, such as the project's tests.
case $(field last_assistant_message) in
  *"${HOOKCTL_OPTION_BLOCK:-[block-me]}"*)
    echo "Not done yet: the last message holds the text that this hook looks for." >&2
    exit 2
    ;;
esac
