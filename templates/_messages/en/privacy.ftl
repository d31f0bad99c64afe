## Kinds of findings

kind-email = email address
kind-phone = phone number
kind-card = payment card number
kind-iban = bank account number (IBAN)
kind-us-ssn = US Social Security number
kind-jp-my-number = Japanese My Number
kind-kr-rrn = Korean resident registration number
kind-listed-word = listed word
kind-authorization-header = Authorization header
kind-cookie = cookie
kind-custom-pattern = match of your own pattern
kind-generic-secret = value labelled as a secret
kind-generic-token = token-like string
kind-jwt = JSON Web Token
kind-known-secret = secret stored on this machine
kind-password = password
kind-private-key = private key
kind-seed-phrase = wallet seed phrase
kind-sk-api-key = API key starting with sk-
kind-url-password = password in a URL
kind-webhook = webhook URL
credential-access-key = { $provider } access key
credential-access-token = { $provider } access token
credential-admin-key = { $provider } admin key
credential-api-key = { $provider } API key
credential-bot-token = { $provider } bot token
credential-client-secret = { $provider } client secret
credential-key = { $provider } key
credential-oauth-token = { $provider } OAuth token
credential-password = { $provider } password
credential-private-key = { $provider } private key
credential-refresh-token = { $provider } refresh token
credential-secret = { $provider } secret
credential-secret-id = { $provider } secret ID
credential-secret-key = { $provider } secret key
credential-seed = { $provider } seed
credential-session-token = { $provider } session token
credential-token = { $provider } token
credential-webhook = { $provider } webhook URL

## What was found, and where

found-count = { $kind } ({ $count })
found-at = { $place } ({ $kind })
found-in = { $kinds } in { $place }
found-earlier = the text that { $path } had before it was mended
found-something = a finding
place-line = line { $line }
place-pasted-line = line { $line } of the paste
place-prompt = your prompt
place-notice = a notice or a message
place-message = a message
place-arguments = the text of /{ $command }
place-command = the text of a command
place-command-or-output = a command or its output
place-result = the result of { $tool }
place-some-result = the result of a tool
place-error = an error of { $tool }
place-changes = the changes to { $path }
place-git-status = git's status and recent commits
place-instructions = the instruction files
place-added = what the client adds ({ $name })

## The privacy guards: prompts

prompt-blocked = { $guards } blocked this prompt, and nothing was sent. It holds: { $kinds }.
prompt-blocked-at = { prompt-blocked } See { $places }.
prompt-in-input-box = It is back in the input box with each value hidden. Press Enter to send that version.
prompt-on-clipboard = The prompt is on your clipboard with { $mask } in place of each value: clear the input box, paste it and send it.
prompt-take-out = Take that out and send it again.
prompt-not-copied = { prompt-take-out } No masked copy is on the clipboard: { $cause }.
clipboard-missing = there is no clipboard here (on Linux it takes wl-copy, xclip or xsel)
clipboard-failed = the clipboard did not take it
send-as-it-is = To send it as it is, start the prompt with { $tags }.
send-anyway = To send it anyway, start the prompt with { $tags }.
run-anyway = To run it anyway, put { $tags } after its name.
allow-value = If it is a false alarm, allow it from now on: { $command }
allow-file = If it is a test fixture: { $command }
task-notice-withheld =
    { $guards } withheld the notice of the background task { $task }. It holds: { $kinds }.
    The model has not heard that the task ended. Ask it to read the task's output, which will be redacted.
conversation-stopped = { $guards } stopped this conversation: it now holds { $found }, which cannot be redacted and would go out with the next request. Nothing of it was sent.
conversation-clear = Run /clear to start afresh.
conversation-clear-or-send = Run /clear to start afresh, or start a prompt with { $tags } to send it anyway.
mod-would-mask = hookctl's mod masks such text and lets the work go on; `{ $doctor }` says why it did not.

## The privacy guards: what goes along with a prompt

command-runs-shell = { $guards } blocked this prompt. The command runs `{ $line }`, whose output would be sent unchecked.
command-sends-files =
    { $guards } blocked this prompt. The command would send: { $leaks }.
    Take that out of the file, or the mention out of the command.
mention-blocked =
    { $guards } blocked this prompt. It would attach: { $leaks }.
    Name the file without the @, and the model reads a redacted copy.
large-mention-blocked = { mention-blocked } The client may have sent a file this large to the API already, to count its tokens; no hook can stop that, so replace any key in it.
mention-left-out = { $guards } left out { $path }: it is too large to attach masked.
mention-cut = { $guards } left out all but { $lines ->
        [one] 1 line
       *[other] { $lines } lines
    } of { $path }: it is too large to attach masked.
instructions-blocked = { $guards } blocked this prompt. The client would send instructions that hold: { $leaks }.
instructions-in-file =
    { instructions-blocked }
    Take that out of the file, then run /clear so that the client reads it again. { $way_out }
instructions-in-git =
    { instructions-blocked }
    Reword the commit, rename the branch or file, or set { $setting } in the client's settings, then run /clear so that the client reads it again. { $way_out }
compaction-blocked =
    { $guards } blocked this prompt. After compacting, this client would read and send: { $leaks }.
    Run /clear instead, or update Claude Code.
change-blocked =
    { $guards } blocked this prompt: a file that the model has worked on has changed, and the client was about to send { $leaks } with the change.
    The client has now dropped that. Send the prompt again.
change-halted =
    { $guards } halted the turn: a file that the model has worked on has changed, and the client was about to send { $leaks } with the change.
    Send any prompt. It will be blocked, which makes the client drop the change; then send it again.

## The privacy guards: tools. The model reads the English of a denial, so its advice is for the model

hidden = { $guards } hid { $kinds } in { $place } from the model.
result-withheld = hookctl withheld a result: { $cause }
private-page = { $guards }: this page is on a private network, and { $tool } hands it to a model before it can be redacted. The output of curl would be redacted.
large-read-denied = { $guards } denied this { $tool }: line { $line } holds a private value ({ $kind }), and the client would send a part this large unredacted, to count its tokens.
large-read-search = { large-read-denied } Search it, or use a shell command; those results are redacted.
large-read-in-parts = { large-read-denied } Read it in parts of about { $lines } lines, with offset and limit, or search it, or use a shell command; those results are redacted.
skill-runs-shell = { $guards } denied this call: the client would run `{ $line }` and send its output unchecked. Read the skill's file and run its commands yourself; those results are redacted.
call-loads-files = { $guards } denied this call: the client would load { $leaks } along with it, unredacted. Ask the user to take that out of the file, or to allow it (`{ $show }`).
-how-to-edit = To change the file that holds the value, edit text that has no placeholder. To use the value elsewhere, have a command copy it without printing it, or ask the user.
placeholder-denied = { $guards } denied this call: a [REDACTED:...] placeholder is not the real value, and here it cannot be put back. { -how-to-edit }
value-damaged = { $guards } denied this call: it would damage the hidden value ({ $kind }) on line { $line } of { $path }. { -how-to-edit }
-value-unseen = The model has seen only [REDACTED:...] there.
value-removed = { $guards }: this would remove the hidden value ({ $kind }) on line { $line } of { $path }. { -value-unseen }
value-deleted = { $guards }: this would delete the hidden value ({ $kind }) on line { $line } of { $path }. { -value-unseen }
value-may-change = { $guards }: this may change the hidden value ({ $kind }) on line { $line } of { $path }. { -value-unseen }
value-gone = hookctl: a secret that the model could not see is no longer in { $files } as it was. Check that this was meant.
commit-denied = { $guard } denied this call: it would commit a key: { $keys }. Take it out or leave that file out (`git restore --staged`, .gitignore) in a command of its own, and read it from the environment.
push-denied = { $guard } denied this call: it would publish a key: { $keys }. Tell the user: it must come out of that commit, not only out of the file.
commit-unchecked = { $guard } cannot tell whether this would commit a key: { $cause }.
push-unchecked = { $guard } cannot tell whether this would publish a key: { $cause }.
history-too-long = there is too much history to search
for-the-user = For the user to run. { $advice }
key-in-file = { $kind } at { $path }:{ $line }
key-in-commit = { $kind } at { $path }:{ $line } in commit { $commit }
key-in-message = { $kind } in the message of commit { $commit }
key-in-command = { $kind } in this command's own text
