#!/bin/sh
# The event is JSON on standard input, and each option of hook.toml a variable HOOKCTL_OPTION_NAME.
set -eu

# On this event the client neither blocks nor takes context, so a hook can only act. This one keeps a log.
name=$("${HOOKCTL:-hookctl}" field hook_event_name)
printf '%s %s\n' "$(date '+%Y-%m-%d %H:%M:%S')" "$name" >>"$(dirname "$0")/${HOOKCTL_OPTION_LOG:-events.log}"
