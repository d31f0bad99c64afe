## Lists and causes

list-comma = { ", " }
list-and = { $items } and { $last }
list-and-more = { $items } and more
list-and-count = { $items } and { $count } more
more-problems = and { $count } more
with-cause = { $problem }: { $cause }
about = { $subject }: { $text }

## When a hook cannot do its job

hooks-failed = { $count ->
        [one] { $hooks } could not do its job: { $cause }
       *[other] { $hooks } could not do their job: { $cause }
    }
guard-failed = a guard could not do its job: { $cause }
crashed = it crashed at { $place }
too-slow = it did not finish in { $seconds } seconds
input-too-large = its input is larger than the limit of { $megabytes } MB
options-gone = { $folder } is gone; run `{ $command }`
options-bad = bad options in { $path }: { $cause }
options-missing = there are no options in { $path }: { $cause }
lockout = `{ $doctor }` says more. { $way_out }
way-out = To turn hooks off, run `{ $disable }` or start with { $start }
way-out-of-guest = To turn hooks off, run `{ $disable }`
# Managed entries store this text, so a change to it makes every installed one out of date.
way-out-of-managed = This hook is managed, so neither hookctl disable-all nor { $start } lifts it. Ask an administrator of this machine, who can run hookctl remove --all --scope managed

## Other clients

guest-cannot-ask = A hook cannot ask the user in { $client }, so this is denied. If it is meant, the user can do it by hand.
guest-placeholder-denied = hookctl denied this call: a [REDACTED:...] placeholder is not the real value, and here it cannot be put back. Change only lines that hold none.

## The other built-in hooks

notify-done = Claude is done
notify-waiting = Claude is waiting for you
notify-request = { $text }
notify-command-failed = `command` failed; try it in a terminal
check-same-failure = check: `{ $command }` failed again in the same way, so the turn ends here. Run it to see what is left.
check-last-try = check: `{ $command }` still fails after the last try, so the turn ends here. Run it to see what is left.
check-commit-denied =
    { "[" }check] Nothing in this call was run, because it commits and { $report }
    Fix that in a call of its own, then commit again.
check-too-slow = `{ $command }` did not finish in { $seconds } seconds and was ended; --set timeout=SECONDS allows more
check-cannot-run = `{ $command }` could not be run ({ $cause }); install what it needs, or set another command
cannot-start = cannot start `{ $command }`: { $cause }
formatter-failed = `{ $command }` failed ({ $status }): { $complaint }
formatter-too-slow = `{ $command }` did not finish in { $seconds } seconds
project-changed = this conversation has moved to another project; /clear starts a fresh one.
project-missing = `{ $name }` stands for { $folder }, which is not a folder; give it another with --set repos.{ $name }=PATH, or run `{ $command }`
no-record = no record of `{ $term }`: { $cause }
table-unusable = cannot use the table { $path }: { $cause }
the-command = the command
the-url = the URL
call-not-made = cannot call { $subject }: { $cause }
call-too-slow = { $subject } timed out after { $seconds } s; --set timeout=SECONDS allows more
call-failed = { $subject } failed ({ $status }) { $complaint }
call-gave-too-much = { $subject } gave more than 1 MB; have it give one record

## init

ask-clients = For which clients?
ask-scope = Which scope should the hooks have?
choice-user = user: for you, in every project
choice-project = project: committed, for everyone who works in { $project }
choice-local = local: for you, in { $project }
ask-hooks = Which hooks?
ask-several = { $question } (Space picks, Enter goes on)
ask-proposed = Use these commands?
ask-value = { $option } (Enter skips)
ask-list = { $option }, one at a time (Enter ends)
ask-map = { $option } as NAME=VALUE, one at a time (Enter ends)
no-client-picked = no client was picked; nothing was written
no-hook-picked = no hook was picked; nothing was written
cancelled = cancelled; nothing was written

## add

this-installs = This installs or updates, in { $scope }
this-installs-command = This installs, in { $scope }
command-on-event = on { $event }: { $command }
event-hook = the { $event } hook
mod-name = hookctl's mod
mod-description = Masks text inside Claude Code, where hooks cannot; open conversations get it on restart
scope-user = user scope: every project
scope-user-of-guest = user scope: { $client }, in every project
scope-of-guest = { $scope } scope: { $client }, in { $project }
scope-package = managed scope, for a package: { $folder }
scope-managed = managed scope: every user of the machine, in every project
scope-subfolder = project scope: only when Claude Code starts in { $project }; for the whole repository, use -C { $root }
scope-folder = { $scope } scope: when Claude Code starts in { $project }
scope-repository = { $scope } scope: the repository at { $project }
program-linked = Entries will find hookctl through { $link }, a link to { $target }.
program-copied = Entries will run a copy of hookctl, { $link }.
this-deletes = This deletes { $path }.
ask-write = Write these changes?
dry-run = Dry run: nothing was written.
declined = nothing was written
no-terminal = nothing was written: there is no terminal to confirm on; pass --yes
edited-meanwhile = A file was edited in the meantime. This is the change on top of that edit:
installed = Installed { $hook } ({ $scope }).
already-installed = No change: { $hook } is already installed ({ $scope }).
inactive = { $hook } is inactive: { $cause }
will-not-work = it will not work: { $cause }

## What `add` notes about a hook's options

note-proposed = The commands of { $hook } are proposed from this project's files; --set changes them.
note-terms = { $count ->
        [one] 1 term
       *[other] { $count } terms
    } read.
note-list-committed = In project scope the list gets committed, for all who can read the repository; --scope local keeps it to you.
note-no-notifier = there is no desktop notifier here, so it rings the terminal's bell; `--set command=...` runs your own
note-not-installed = `{ $program }` is not installed here; until it is, `{ $option }` only gives you a notice.
note-endless = `{ $command }` looks like a command that never ends; if so, it will only time out.
note-some-files = `{ $command }` runs on { $patterns } only; write 'edit=PATTERNS: COMMAND' to choose other files.
note-log = Prompts are logged to { $path }.
note-log-in-git = The log is inside a git repository; make sure that git ignores it, and its .1 file.
note-command-folder = The command runs in { $folder }.
note-every-project = The command runs in the folder of every project that you open; --scope local keeps it to this one.
note-instructions-cut = The instructions will be cut: the client takes { $limit } characters from a hook.
note-instructions-masked = The instructions hold a secret, or a value that a guard stops; it will be masked.
note-all-hidden = All in { $folder } is hidden or ignored by git; --set all=true lists it.
note-no-projects = There is no git repository under the roots yet.
note-projects = Found { $count ->
        [one] 1 project
       *[other] { $count } projects
    } under the roots: { $names }. If a name is an everyday word, pass it over with --set exclude=NAME.
