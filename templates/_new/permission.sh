#!/bin/sh
# The event is JSON on standard input, and each option of hook.toml a variable HOOKCTL_OPTION_NAME.
set -eu

text=$("${HOOKCTL:-hookctl}" field tool_input)

# Exit code 2 does not deny a permission request; only this answer does. With no answer, the user is asked.
case $text in
  *"${HOOKCTL_OPTION_BLOCK:-[block-me]}"*)
    echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest",
      "decision": {"behavior": "deny", "message": "Blocked: it holds the text that this hook looks for."}}}'
    ;;
esac
