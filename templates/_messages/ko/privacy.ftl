# Written by a model, and not reviewed by a native speaker. docs/languages.md has the rules of style.

## Kinds of findings

kind-email = 이메일 주소
kind-phone = 전화번호
kind-card = 카드 번호
kind-iban = 은행 계좌번호(IBAN)
kind-us-ssn = 미국 사회보장번호
kind-jp-my-number = 일본 마이넘버
kind-kr-rrn = 주민등록번호
kind-listed-word = 등록된 단어
kind-authorization-header = Authorization 헤더
kind-cookie = 쿠키
kind-custom-pattern = 사용자 패턴과 일치하는 값
kind-generic-secret = 비밀 정보로 표시된 값
kind-generic-token = 토큰으로 보이는 문자열
kind-jwt = JSON 웹 토큰
kind-known-secret = 이 컴퓨터에 저장된 비밀 정보
kind-password = 비밀번호
kind-private-key = 개인 키
kind-seed-phrase = 지갑 시드 구문
kind-sk-api-key = sk-로 시작하는 API 키
kind-url-password = URL에 포함된 비밀번호
kind-webhook = 웹훅 URL
credential-access-key = { $provider } 액세스 키
credential-access-token = { $provider } 액세스 토큰
credential-admin-key = { $provider } 관리자 키
credential-api-key = { $provider } API 키
credential-bot-token = { $provider } 봇 토큰
credential-client-secret = { $provider } 클라이언트 시크릿
credential-key = { $provider } 키
credential-oauth-token = { $provider } OAuth 토큰
credential-password = { $provider } 비밀번호
credential-private-key = { $provider } 개인 키
credential-refresh-token = { $provider } 리프레시 토큰
credential-secret = { $provider } 시크릿
credential-secret-id = { $provider } 시크릿 ID
credential-secret-key = { $provider } 시크릿 키
credential-seed = { $provider } 시드
credential-session-token = { $provider } 세션 토큰
credential-token = { $provider } 토큰
credential-webhook = { $provider } 웹훅 URL

## What was found, and where

found-count = { $kind } { $count }건
found-at = { $place }({ $kind })
found-in = { $kinds }(위치: { $place })
found-earlier = 수정되기 전의 { $path } 내용
found-something = 전송하면 안 되는 내용
place-line = { $line }번째 줄
place-pasted-line = 붙여 넣은 내용의 { $line }번째 줄
place-prompt = 프롬프트
place-notice = 알림 또는 메시지
place-message = 메시지
place-arguments = /{ $command } 명령의 인수
place-command = 명령의 본문
place-command-or-output = 명령 또는 그 출력
place-result = { $tool } 결과
place-some-result = 도구 결과
place-error = { $tool } 오류
place-changes = { $path } 변경 내용
place-git-status = git 상태와 최근 커밋
place-instructions = 지침 파일
place-added = 클라이언트가 추가하는 내용({ $name })

## The privacy guards: prompts

prompt-blocked = { $guards }에서 이 프롬프트를 차단했습니다. 아무것도 전송되지 않았습니다. 발견: { $kinds }.
prompt-blocked-at = { prompt-blocked } 위치: { $places }.
prompt-in-input-box = 해당 값을 가린 프롬프트를 입력창에 다시 넣었습니다. Enter를 누르면 그 내용으로 전송합니다.
prompt-on-clipboard = 해당 값을 { $mask } 표시로 바꾼 프롬프트를 클립보드에 복사했습니다. 입력창을 비운 뒤 붙여 넣어 전송하십시오.
prompt-take-out = 해당 부분을 지운 뒤 다시 전송하십시오.
prompt-not-copied = { prompt-take-out } 값을 가린 사본은 클립보드에 넣지 못했습니다: { $cause }.
clipboard-missing = 이 환경에는 클립보드가 없습니다(Linux에서는 wl-copy, xclip, xsel 중 하나가 필요합니다)
clipboard-failed = 클립보드에 쓰지 못했습니다
send-as-it-is = 그대로 전송하려면 프롬프트 맨 앞에 { $tags } 태그를 적으십시오.
send-anyway = 그래도 전송하려면 프롬프트 맨 앞에 { $tags } 태그를 적으십시오.
run-anyway = 그래도 실행하려면 명령 이름 뒤에 { $tags } 태그를 적으십시오.
allow-value = 잘못 감지된 값이라면 다음 명령으로 앞으로 허용할 수 있습니다: { $command }
allow-file = 테스트용 데이터라면 다음 명령으로 이 파일을 허용할 수 있습니다: { $command }
task-notice-withheld =
    { $guards }에서 백그라운드 작업 { $task }의 알림을 보류했습니다. 발견: { $kinds }.
    모델은 작업이 끝난 것을 모릅니다. 작업의 출력을 읽도록 모델에 요청하십시오. 출력에 포함된 값은 가려집니다.
conversation-stopped = { $guards }에서 이 대화를 중지했습니다. 가릴 수 없는 내용이 대화에 들어 있어 다음 요청과 함께 전송되기 때문입니다. 아직 전송되지는 않았습니다. 발견: { $found }.
conversation-clear = /clear 명령으로 새 대화를 시작하십시오.
conversation-clear-or-send = { conversation-clear } { send-anyway }
mod-would-mask = hookctl의 mod가 동작하면 이런 내용을 가리고 작업을 계속할 수 있습니다. 동작하지 않은 이유는 `{ $doctor }` 명령으로 확인할 수 있습니다.

## The privacy guards: what goes along with a prompt

command-runs-shell = { $guards }에서 이 프롬프트를 차단했습니다. 이 명령은 `{ $line }` 명령을 실행하고 그 출력을 검사 없이 전송합니다.
command-sends-files =
    { $guards }에서 이 프롬프트를 차단했습니다. 이 명령은 다음 내용을 전송합니다: { $leaks }.
    파일에서 해당 값을 지우거나, 명령에서 그 파일의 언급을 빼십시오.
mention-blocked =
    { $guards }에서 이 프롬프트를 차단했습니다. 다음 내용이 첨부되기 때문입니다: { $leaks }.
    @ 없이 파일 이름을 적으면 모델은 값을 가린 사본을 읽습니다.
large-mention-blocked = { mention-blocked } 이 정도 크기의 파일은 클라이언트가 토큰 수를 세려고 이미 API로 전송했을 수 있습니다. 훅으로는 막을 수 없으므로 파일에 든 키를 재발급하십시오.
mention-left-out = { $guards }에서 { $path } 파일을 첨부하지 않았습니다. 값을 가려서 첨부하기에는 너무 큽니다.
mention-cut = { $guards }에서 { $path } 파일 중 { $lines }줄만 첨부했습니다. 값을 가려서 전체를 첨부하기에는 너무 큽니다.
instructions-blocked = { $guards }에서 이 프롬프트를 차단했습니다. 클라이언트가 전송할 지침에 다음 내용이 들어 있습니다: { $leaks }.
instructions-in-file =
    { instructions-blocked }
    파일에서 해당 값을 지운 뒤, 클라이언트가 다시 읽도록 /clear 명령을 실행하십시오. { $way_out }
instructions-in-git =
    { instructions-blocked }
    커밋 메시지를 고치거나, 브랜치 또는 파일의 이름을 바꾸거나, 클라이언트 설정에 { $setting } 항목을 추가하십시오. 그런 다음 클라이언트가 다시 읽도록 /clear 명령을 실행하십시오. { $way_out }
compaction-blocked =
    { $guards }에서 이 프롬프트를 차단했습니다. 이 클라이언트는 대화를 압축한 뒤 다음 내용을 읽어 전송합니다: { $leaks }.
    대신 /clear 명령을 실행하거나 Claude Code를 업데이트하십시오.
change-blocked =
    { $guards }에서 이 프롬프트를 차단했습니다. 모델이 다룬 파일이 바뀌어, 클라이언트가 변경 내용과 함께 다음 내용을 전송하려고 했습니다: { $leaks }.
    그 변경 내용은 이제 전송 대상에서 빠졌습니다. 프롬프트를 다시 전송하십시오.
change-halted =
    { $guards }에서 이 턴을 중단했습니다. 모델이 다룬 파일이 바뀌어, 클라이언트가 변경 내용과 함께 다음 내용을 전송하려고 했습니다: { $leaks }.
    아무 프롬프트나 전송하십시오. 한 번 차단되면서 변경 내용이 전송 대상에서 빠지므로, 그 뒤에 다시 전송하면 됩니다.

## The privacy guards: tools. The model reads the English of a denial, so its advice is for the model

hidden = { $guards }에서 다음 내용을 모델이 볼 수 없게 가렸습니다: { $kinds }(위치: { $place }).
result-withheld = hookctl이 결과를 모델에 전달하지 않았습니다: { $cause }
private-page = { $guards }: 이 페이지는 사설 네트워크에 있으며, { $tool } 도구는 값을 가리기 전에 페이지를 모델에 전달합니다. curl의 출력이라면 가릴 수 있습니다.
large-read-denied = { $guards }에서 이 { $tool } 호출을 거부했습니다. { $line }번째 줄에 비공개 값({ $kind })이 있는데, 이 정도 크기의 범위는 토큰 수를 세기 위해 가려지지 않은 채 전송됩니다.
large-read-search = { large-read-denied } 검색이나 셸 명령의 결과라면 가릴 수 있습니다.
large-read-in-parts = { large-read-denied } 약 { $lines }줄씩 나누어 읽은 결과나 검색, 셸 명령의 결과라면 가릴 수 있습니다.
skill-runs-shell = { $guards }에서 이 호출을 거부했습니다. 클라이언트가 `{ $line }` 명령을 실행하고 그 출력을 검사 없이 전송하기 때문입니다. 모델에는 스킬 파일을 읽고 명령을 직접 실행하도록 안내했습니다.
call-loads-files = { $guards }에서 이 호출을 거부했습니다. 클라이언트가 다음 내용을 가리지 않고 불러오기 때문입니다: { $leaks }. 파일에서 해당 값을 지우거나 허용하십시오(`{ $show }`).
-how-to-edit = 모델에는 값을 손상하지 않고 편집하는 방법을 안내했습니다.
placeholder-denied = { $guards }에서 이 호출을 거부했습니다. [REDACTED:...] 표시는 실제 값이 아니며, 여기서는 원래 값으로 되돌릴 수 없습니다. { -how-to-edit }
value-damaged = { $guards }에서 이 호출을 거부했습니다. { $path } 파일의 { $line }번째 줄에 있는 가려진 값({ $kind })이 손상되기 때문입니다. { -how-to-edit }
-value-unseen = 모델에는 그 부분이 [REDACTED:...] 표시로만 보였습니다.
value-removed = { $guards }: 이 작업은 { $path } 파일의 { $line }번째 줄에 있는 가려진 값({ $kind })을 제거합니다. { -value-unseen }
value-deleted = { $guards }: 이 작업은 { $path } 파일의 { $line }번째 줄에 있는 가려진 값({ $kind })을 파일째 삭제합니다. { -value-unseen }
value-may-change = { $guards }: 이 작업은 { $path } 파일의 { $line }번째 줄에 있는 가려진 값({ $kind })을 바꿀 수 있습니다. { -value-unseen }
value-gone = hookctl: 모델에 가려 두었던 비밀 정보가 { $files } 파일에서 바뀌거나 삭제되었습니다. 의도한 변경인지 확인하십시오.
commit-denied = { $guard }에서 이 호출을 거부했습니다. 키가 커밋되기 때문입니다: { $keys }. 키를 지우거나 그 파일을 커밋에서 빼고(`git restore --staged`, .gitignore), 키는 환경 변수에서 읽도록 하십시오.
push-denied = { $guard }에서 이 호출을 거부했습니다. 키가 공개되기 때문입니다: { $keys }. 파일뿐 아니라 해당 커밋에서도 제거해야 합니다.
commit-unchecked = { $guard }에서 키가 커밋되는지 확인하지 못했습니다: { $cause }.
push-unchecked = { $guard }에서 키가 공개되는지 확인하지 못했습니다: { $cause }.
history-too-long = 기록이 너무 많아 검색할 수 없습니다
for-the-user = { $advice }
key-in-file = { $path }:{ $line }의 { $kind }
key-in-commit = 커밋 { $commit }의 { $path }:{ $line }에 있는 { $kind }
key-in-message = 커밋 { $commit }의 메시지에 있는 { $kind }
key-in-command = 이 명령 자체에 적힌 { $kind }
