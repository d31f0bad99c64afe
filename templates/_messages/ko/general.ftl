# Written by a model, and not reviewed by a native speaker. docs/languages.md has the rules of style.

## Lists and causes

list-comma = { ", " }
list-and = { $items } 및 { $last }
list-and-more = { $items } 등
list-and-count = { $items } 외 { $count }건
more-problems = 그 밖에 { $count }건이 더 있습니다.
with-cause = { $problem }: { $cause }
about = { $subject }: { $text }

## When a hook cannot do its job

hooks-failed = { $hooks } 훅이 작업을 마치지 못했습니다: { $cause }
guard-failed = 가드가 작업을 마치지 못했습니다: { $cause }
crashed = { $place } 위치에서 비정상 종료되었습니다
too-slow = { $seconds }초 안에 끝나지 않았습니다
input-too-large = 입력이 한도인 { $megabytes } MB를 넘습니다
options-gone = { $folder } 폴더가 없습니다. `{ $command }` 명령을 실행하십시오
options-bad = { $path } 파일의 옵션이 잘못되었습니다: { $cause }
options-missing = { $path } 파일에 옵션이 없습니다: { $cause }
lockout = 자세한 내용은 `{ $doctor }` 명령으로 확인할 수 있습니다. { $way_out }
way-out = 훅을 끄려면 `{ $disable }` 명령을 실행하거나 다음 명령으로 시작하십시오: { $start }
way-out-of-guest = 훅을 끄려면 `{ $disable }` 명령을 실행하십시오.
way-out-of-managed = 이 훅은 관리자가 설정한 것이어서 hookctl disable-all 명령이나 { $start } 명령으로는 끌 수 없습니다. 이 컴퓨터의 관리자에게 다음 명령의 실행을 요청하십시오: hookctl remove --all --scope managed

## Other clients

guest-cannot-ask = { $client }에서는 훅이 사용자에게 확인을 요청할 수 없어 이 작업을 거부했습니다. 필요한 작업이라면 직접 실행하십시오.
guest-placeholder-denied = hookctl이 이 호출을 거부했습니다. [REDACTED:...] 표시는 실제 값이 아니며, 여기서는 원래 값으로 되돌릴 수 없습니다. { -how-to-edit }

## The other built-in hooks

notify-done = Claude가 작업을 마쳤습니다
notify-waiting = Claude가 응답을 기다리고 있습니다
notify-request = Claude가 확인을 요청합니다({ $text })
notify-command-failed = `command` 명령이 실패했습니다. 터미널에서 실행해 보십시오
check-same-failure = check: `{ $command }` 명령이 같은 내용으로 다시 실패하여 턴을 종료합니다. 남은 문제는 이 명령을 실행하면 확인할 수 있습니다.
check-last-try = check: 마지막 시도에서도 `{ $command }` 명령이 실패하여 턴을 종료합니다. 남은 문제는 이 명령을 실행하면 확인할 수 있습니다.
check-commit-denied =
    { "[" }check] 커밋 전 검사가 실패하여 이 호출을 실행하지 않았습니다. 모델에는 고친 뒤 다시 커밋하도록 안내했습니다.
    { $report }
check-too-slow = `{ $command }` 명령이 { $seconds }초 안에 끝나지 않아 종료했습니다. --set timeout=SECONDS 옵션으로 시간을 늘릴 수 있습니다
check-cannot-run = `{ $command }` 명령을 실행하지 못했습니다({ $cause }). 필요한 것을 설치하거나 다른 명령을 설정하십시오
cannot-start = `{ $command }` 명령을 시작할 수 없습니다: { $cause }
formatter-failed = `{ $command }` 명령이 실패했습니다({ $status }): { $complaint }
formatter-too-slow = `{ $command }` 명령이 { $seconds }초 안에 끝나지 않았습니다
project-changed = 이 대화가 다른 프로젝트로 넘어갔습니다. /clear 명령으로 새 대화를 시작할 수 있습니다.
project-missing = `{ $name }` 이름에 설정된 { $folder } 경로는 폴더가 아닙니다. --set repos.{ $name }=PATH 옵션으로 다시 설정하거나 `{ $command }` 명령을 실행하십시오
no-record = `{ $term }` 항목의 정보를 가져오지 못했습니다: { $cause }
table-unusable = { $path } 표를 사용할 수 없습니다: { $cause }
the-command = 명령
the-url = URL
call-not-made = { $subject } 호출을 시작할 수 없습니다: { $cause }
call-too-slow = { $subject } 호출이 { $seconds }초 안에 끝나지 않았습니다. --set timeout=SECONDS 옵션으로 시간을 늘릴 수 있습니다
call-failed = { $subject } 호출이 실패했습니다({ $status }) { $complaint }
call-gave-too-much = { $subject } 응답이 1 MB를 넘습니다. 한 건만 반환하도록 하십시오

## init

ask-clients = 어느 클라이언트에 설치하시겠습니까?
ask-scope = 훅을 어느 범위에서 사용하시겠습니까?
choice-user = user: 나만 사용(모든 프로젝트)
choice-project = project: 커밋하여 모두와 공유({ $project })
choice-local = local: 나만 사용({ $project }에서만)
ask-hooks = 어떤 훅을 사용하시겠습니까?
ask-several = { $question } (Space로 선택, Enter로 계속)
ask-proposed = 이 명령들을 사용하시겠습니까?
ask-value = { $option } (Enter로 건너뛰기)
ask-list = { $option } 값을 하나씩 입력(빈 줄에서 Enter로 종료)
ask-map = { $option } 값을 NAME=VALUE 형식으로 하나씩 입력(빈 줄에서 Enter로 종료)
no-client-picked = 클라이언트를 선택하지 않아 아무것도 쓰지 않았습니다
no-hook-picked = 훅을 선택하지 않아 아무것도 쓰지 않았습니다
cancelled = 취소했습니다. 아무것도 쓰지 않았습니다

## add

this-installs = 다음 항목을 설치하거나 업데이트합니다({ $scope })
this-installs-command = 다음 명령을 설치합니다({ $scope })
command-on-event = { $event } 발생 시: { $command }
event-hook = { $event } 훅
mod-name = hookctl의 mod
mod-description = 훅이 다루지 못하는 내용을 Claude Code 안에서 가립니다. 열려 있는 대화에는 재시작 후 적용됩니다
scope-user = user 범위: 모든 프로젝트
scope-user-of-guest = user 범위: { $client }, 모든 프로젝트
scope-of-guest = { $scope } 범위: { $client }, { $project }
scope-package = managed 범위, 패키지용: { $folder }
scope-managed = managed 범위: 이 컴퓨터의 모든 사용자와 프로젝트
scope-subfolder = project 범위: Claude Code를 { $project }에서 시작할 때만. 저장소 전체에 적용하려면 -C { $root } 옵션을 사용하십시오
scope-folder = { $scope } 범위: Claude Code를 { $project }에서 시작할 때
scope-repository = { $scope } 범위: { $project } 저장소
program-linked = 훅은 { $target } 파일을 가리키는 링크인 { $link } 경로로 hookctl을 실행합니다.
program-copied = 훅은 { $link } 경로에 있는 hookctl 사본을 실행합니다.
this-deletes = { $path } 경로를 삭제합니다.
ask-write = 이 변경 내용을 쓰시겠습니까?
dry-run = 시험 실행이므로 아무것도 쓰지 않았습니다.
declined = 아무것도 쓰지 않았습니다
no-terminal = 확인할 터미널이 없어 아무것도 쓰지 않았습니다. --yes 옵션을 붙여 실행하십시오
edited-meanwhile = 확인하는 동안 파일이 수정되었습니다. 그 수정을 반영한 변경 내용은 다음과 같습니다.
installed = { $hook } 설치를 마쳤습니다({ $scope }).
already-installed = 변경 사항이 없습니다. { $hook } 설치가 이미 되어 있습니다({ $scope }).
inactive = { $hook } 설정은 현재 동작하지 않습니다: { $cause }
will-not-work = 이 훅은 동작하지 않습니다: { $cause }

## What `add` notes about a hook's options

note-proposed = { $hook }의 명령은 이 프로젝트의 파일을 바탕으로 제안한 것입니다. --set 옵션으로 바꿀 수 있습니다.
note-terms = 단어 { $count }개를 읽었습니다.
note-list-committed = project 범위에서는 목록이 커밋되어 저장소를 읽을 수 있는 모든 사람에게 보입니다. 혼자만 쓰려면 --scope local 옵션을 사용하십시오.
note-no-notifier = 이 환경에는 데스크톱 알림이 없어 터미널 벨을 울립니다. `--set command=...` 옵션으로 원하는 명령을 실행할 수 있습니다.
note-not-installed = `{ $program }` 프로그램이 설치되어 있지 않습니다. 설치할 때까지 `{ $option }` 옵션은 알림만 표시합니다.
note-endless = `{ $command }` 명령은 끝나지 않는 명령으로 보입니다. 그렇다면 매번 시간이 초과됩니다.
note-some-files = `{ $command }` 명령은 { $patterns } 파일에만 실행됩니다. 다른 파일을 고르려면 'edit=PATTERNS: COMMAND' 형식으로 적으십시오.
note-log = 프롬프트는 { $path } 파일에 기록됩니다.
note-log-in-git = 로그가 git 저장소 안에 있습니다. 로그와 그 .1 파일을 git이 무시하는지 확인하십시오.
note-command-folder = 명령은 { $folder } 폴더에서 실행됩니다.
note-every-project = 이 명령은 여는 모든 프로젝트의 폴더에서 실행됩니다. 이 프로젝트로 한정하려면 --scope local 옵션을 사용하십시오.
note-instructions-cut = 지침이 중간에서 잘립니다. 클라이언트는 훅에서 { $limit }자까지만 받습니다.
note-instructions-masked = 지침에 비밀 정보나 가드가 막는 값이 들어 있습니다. 그 값은 가려집니다.
note-all-hidden = { $folder } 폴더의 내용은 모두 숨겨져 있거나 git이 무시하는 것입니다. --set all=true 옵션으로 목록에 넣을 수 있습니다.
note-no-projects = 지정한 폴더 아래에 아직 git 저장소가 없습니다.
note-projects = 지정한 폴더 아래에서 프로젝트 { $count }개를 찾았습니다: { $names }. 일상적으로 쓰는 단어와 같은 이름은 --set exclude=NAME 옵션으로 제외하십시오.

## The hooks' descriptions, and the options that `init` asks for. Their English is in each hook.toml

hook-secret-guard = API 키와 비밀번호의 전송과 커밋을 막습니다
hook-pii-guard = 개인정보의 전송을 막습니다
hook-word-guard = 코드명 등 등록한 단어의 전송을 막습니다
    .words = 대상 단어. 여러 개는 쉼표로 구분하고, 쉼표가 든 단어는 따옴표로 묶습니다
    .patterns = 그 밖의 단어를 나타내는 정규 표현식
    .file = 단어 파일(한 줄에 하나, 목록, 표, JSON, YAML, TOML). 메모와 다른 열은 차단하지 않습니다
hook-command-guard = 셸 명령으로 사라질 내용을 저장하거나 실행을 막습니다
hook-file-guard = 보호한 경로의 편집을 막습니다
    .paths = 보호할 경로(gitignore 형식). 여러 개는 `{ "{" }a,b{ "}" }` 형식이나 쉼표로 지정합니다. `!PATTERN` 형식은 기본 확인도 생략합니다
hook-notify = Claude가 응답을 기다리거나 작업을 마치면 알립니다
hook-format-on-edit = 편집된 파일에 프로젝트의 포매터를 실행합니다
hook-check = 프로젝트의 린트나 테스트를 실행하고 실패를 모델에 알립니다
    .edit = 편집 후 실행할 명령. { "{" }file{ "}" } 자리에 그 파일이 들어가며, `*.py: ` 등을 앞에 붙이면 대상을 좁힐 수 있습니다
    .stop = 파일을 바꾼 턴이 끝날 때 실행할 명령. 실패하면 모델이 다시 고치게 합니다
    .commit = 모델의 `git commit` 전에 통과해야 하는 명령
hook-instructions = 모든 프롬프트에 고정 지침을 추가합니다
    .text = 지침 내용
    .file = 지침을 적은 텍스트 파일
    .preset = 미리 준비된 지침. 모호한 요청에는 작업 전에 질문하게 합니다
    .command = 출력을 추가할 셸 명령. 프로젝트 폴더에서 실행됩니다
hook-dir-listing = 폴더의 파일 이름을 추가합니다
    .path = 목록으로 만들 폴더
hook-git-context = 브랜치, 변경된 파일, 날짜를 추가합니다
hook-repo-switcher = 프롬프트에 나온 프로젝트 이름의 경로를 알려 줍니다
    .repos = 프로젝트 이름과 그 폴더. 한 폴더에 여러 이름을 붙일 수 있습니다
    .roots = git 저장소를 3단계 아래까지 찾을 폴더. 폴더 이름이 프로젝트 이름이 됩니다
hook-lookup = 프롬프트에 나온 등록된 용어의 정보를 추가합니다
    .table = 용어별 정보가 담긴 CSV, TSV 또는 JSON 파일
    .terms = 명령이나 URL로 조회할 용어
hook-prompt-log = 프롬프트의 시각과 크기(원하면 가린 본문도)를 기록합니다
    .text = 프롬프트 본문도 값을 가려서 기록합니다
