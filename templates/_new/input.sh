#!/bin/sh
# The event is JSON on standard input, and each option of hook.toml a variable HOOKCTL_OPTION_NAME.
set -eu

text=$("${HOOKCTL:-hookctl}" field prompt tool_input.command tool_input.file_path)

# To block: the reason on standard error, and exit code 2. Any other code is a failure, not a block.
case $text in
  *"${HOOKCTL_OPTION_BLOCK:-[block-me]}"*)
    echo "Blocked: it holds the text that this hook looks for." >&2
    exit 2
    ;;
esac

# Standard output becomes context for the model, so logs go to standard error.
printf '%s\n' "${HOOKCTL_OPTION_CONTEXT:-}"
