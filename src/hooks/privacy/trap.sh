# Runs before each of the model's commands, in bash or zsh. shell_output.rs defines the two names used but not set here.
# shellcheck shell=bash disable=SC2154
__hookctl_on_exit() {
  if [ "$1" -eq 0 ] && [ ! -e "$__hookctl_every_command" ]; then return 0; fi
  local result=0
  case "${!:-0}" in
    0) __hookctl_redact >&"$__hookctl_output" </dev/null || result=$? ;;
    *) __hookctl_redact --has-writers >&"$__hookctl_output" </dev/null || result=$? ;;
  esac
  case "$result" in
    # Clean or redacted; or hookctl is gone.
    0 | 126 | 127) ;;
    # The result of a command that succeeds can still be redacted by a hook.
    *) printf '\n[exit code %s]\n' "$1" >&"$__hookctl_output"; exit 0 ;;
  esac
}
if [ -f /dev/stdout ]; then
  # A descriptor of its own, since the command may end with its output redirected to a file of the user's.
  if [ -n "${ZSH_VERSION-}" ]; then eval 'exec {__hookctl_output}>&1'; else exec 97>&1; __hookctl_output=97; fi
  trap '{ __hookctl_on_exit "$?"; } 2>/dev/null' EXIT
fi
