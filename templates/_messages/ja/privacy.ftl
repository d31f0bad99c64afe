# Written by a model, and not reviewed by a native speaker. docs/languages.md has the rules of style.

## Kinds of findings

kind-email = メールアドレス
kind-phone = 電話番号
kind-card = カード番号
kind-iban = 銀行口座番号（IBAN）
kind-us-ssn = 米国の社会保障番号
kind-jp-my-number = マイナンバー
kind-kr-rrn = 韓国の住民登録番号
kind-listed-word = 登録された語句
kind-authorization-header = Authorization ヘッダー
kind-cookie = Cookie
kind-custom-pattern = 独自パターンに一致する値
kind-generic-secret = シークレットとして書かれた値
kind-generic-token = トークンと思われる文字列
kind-jwt = JSON Web Token
kind-known-secret = このマシンに保存されているシークレット
kind-password = パスワード
kind-private-key = 秘密鍵
kind-seed-phrase = ウォレットのシードフレーズ
kind-sk-api-key = sk- で始まる API キー
kind-url-password = URL に含まれるパスワード
kind-webhook = Webhook の URL
credential-access-key = { $provider } のアクセスキー
credential-access-token = { $provider } のアクセストークン
credential-admin-key = { $provider } の管理者キー
credential-api-key = { $provider } の API キー
credential-bot-token = { $provider } のボットトークン
credential-client-secret = { $provider } のクライアントシークレット
credential-key = { $provider } のキー
credential-oauth-token = { $provider } の OAuth トークン
credential-password = { $provider } のパスワード
credential-private-key = { $provider } の秘密鍵
credential-refresh-token = { $provider } のリフレッシュトークン
credential-secret = { $provider } のシークレット
credential-secret-id = { $provider } のシークレット ID
credential-secret-key = { $provider } のシークレットキー
credential-seed = { $provider } のシード
credential-session-token = { $provider } のセッショントークン
credential-token = { $provider } のトークン
credential-webhook = { $provider } の Webhook URL

## What was found, and where

found-count = { $kind } { $count } 件
found-at = { $place }（{ $kind }）
found-in = { $kinds }（場所: { $place }）
found-earlier = 修正される前の { $path } の内容
found-something = 送信できない内容
place-line = { $line } 行目
place-pasted-line = 貼り付けた部分の { $line } 行目
place-prompt = プロンプト
place-notice = 通知またはメッセージ
place-message = メッセージ
place-arguments = /{ $command } の引数
place-command = コマンドの本文
place-command-or-output = コマンドまたはその出力
place-result = { $tool } の結果
place-some-result = ツールの結果
place-error = { $tool } のエラー
place-changes = { $path } の変更内容
place-git-status = git の状態と最近のコミット
place-instructions = 指示ファイル
place-added = クライアントが追加する内容（{ $name }）

## The privacy guards: prompts

prompt-blocked = { $guards } がこのプロンプトをブロックしました。何も送信されていません。検出: { $kinds }。
prompt-blocked-at = { prompt-blocked }場所: { $places }。
prompt-in-input-box = 該当する値を伏せたプロンプトを入力欄に戻しました。Enter を押すと、その内容で送信します。
prompt-on-clipboard = 該当する値を { $mask } に置き換えたプロンプトをクリップボードにコピーしました。入力欄を空にしてから、貼り付けて送信してください。
prompt-take-out = 該当する部分を取り除いてから、もう一度送信してください。
prompt-not-copied = { prompt-take-out }値を伏せたコピーは、クリップボードに入れられませんでした: { $cause }。
clipboard-missing = この環境にはクリップボードがありません（Linux では wl-copy、xclip、xsel のいずれかが必要です）
clipboard-failed = クリップボードへの書き込みに失敗しました
send-as-it-is = そのまま送信するには、プロンプトの先頭に { $tags } と書いてください。
send-anyway = それでも送信するには、プロンプトの先頭に { $tags } と書いてください。
run-anyway = それでも実行するには、コマンド名の後ろに { $tags } と書いてください。
allow-value = 誤検出の場合は、次のコマンドで今後は許可できます: { $command }
allow-file = テスト用のデータであれば、次のコマンドでこのファイルを許可できます: { $command }
task-notice-withheld =
    { $guards } がバックグラウンドタスク { $task } の通知を止めました。検出: { $kinds }。
    モデルはタスクの終了を知りません。タスクの出力を読むようモデルに指示してください。出力に含まれる値は伏せられます。
conversation-stopped = { $guards } がこの会話を停止しました。伏せることのできない内容が会話に含まれており、次のリクエストで送信されてしまうためです。まだ送信はされていません。検出: { $found }。
conversation-clear = /clear を実行して、新しい会話を始めてください。
conversation-clear-or-send = { conversation-clear }{ send-anyway }
mod-would-mask = hookctl の mod が動いていれば、このような内容を伏せて作業を続けられます。動かなかった理由は `{ $doctor }` で確認できます。

## The privacy guards: what goes along with a prompt

command-runs-shell = { $guards } がこのプロンプトをブロックしました。このコマンドは `{ $line }` を実行し、その出力を検査せずに送信します。
command-sends-files =
    { $guards } がこのプロンプトをブロックしました。このコマンドは次の内容を送信します: { $leaks }。
    ファイルからその値を取り除くか、コマンドからそのファイルの指定を外してください。
mention-blocked =
    { $guards } がこのプロンプトをブロックしました。次の内容が添付されるためです: { $leaks }。
    @ を付けずにファイル名を書くと、モデルは値を伏せたコピーを読みます。
large-mention-blocked = { mention-blocked }この大きさのファイルは、トークン数を数えるためにクライアントがすでに API へ送信した可能性があります。これはフックでは止められないため、含まれているキーは再発行してください。
mention-left-out = { $guards } は { $path } を添付しませんでした。値を伏せて添付するには大きすぎます。
mention-cut = { $guards } は { $path } のうち { $lines } 行だけを添付しました。値を伏せて全体を添付するには大きすぎます。
instructions-blocked = { $guards } がこのプロンプトをブロックしました。クライアントが送信する指示に、次の内容が含まれています: { $leaks }。
instructions-in-file =
    { instructions-blocked }
    ファイルからその値を取り除いたあと、/clear を実行してクライアントに読み込み直させてください。{ $way_out }
instructions-in-git =
    { instructions-blocked }
    コミットメッセージを書き直すか、ブランチやファイルの名前を変えるか、クライアントの設定に { $setting } を追加してください。そのあと /clear を実行して、クライアントに読み込み直させてください。{ $way_out }
compaction-blocked =
    { $guards } がこのプロンプトをブロックしました。このクライアントは、会話を圧縮したあとに次の内容を読み込んで送信します: { $leaks }。
    代わりに /clear を実行するか、Claude Code を更新してください。
change-blocked =
    { $guards } がこのプロンプトをブロックしました。モデルが扱ったファイルが変更され、クライアントがその差分と一緒に次の内容を送信しようとしていました: { $leaks }。
    その差分はすでに破棄されています。もう一度プロンプトを送信してください。
change-halted =
    { $guards } がこのターンを中断しました。モデルが扱ったファイルが変更され、クライアントがその差分と一緒に次の内容を送信しようとしていました: { $leaks }。
    何かプロンプトを送信してください。一度ブロックされて差分が破棄されますので、そのあともう一度送信してください。

## The privacy guards: tools. The model reads the English of a denial, so its advice is for the model

hidden = { $guards } が次の内容をモデルに対して伏せました: { $kinds }（場所: { $place }）。
result-withheld = hookctl は結果をモデルに渡しませんでした: { $cause }
private-page = { $guards }: このページはプライベートネットワーク上にあり、{ $tool } は値を伏せる前にページをモデルに渡します。curl の出力であれば伏せられます。
large-read-denied = { $guards } がこの { $tool } を拒否しました。{ $line } 行目に非公開の値（{ $kind }）があり、この大きさの範囲は、トークン数を数えるために伏せられないまま送信されます。
large-read-search = { large-read-denied }検索やシェルコマンドの結果であれば伏せられます。
large-read-in-parts = { large-read-denied }約 { $lines } 行ずつ読んだ結果や、検索、シェルコマンドの結果であれば伏せられます。
skill-runs-shell = { $guards } がこの呼び出しを拒否しました。クライアントが `{ $line }` を実行し、その出力を検査せずに送信するためです。モデルには、スキルのファイルを読んで自分でコマンドを実行するよう伝えました。
call-loads-files = { $guards } がこの呼び出しを拒否しました。クライアントが次の内容を伏せずに読み込むためです: { $leaks }。ファイルからその値を取り除くか、許可してください（`{ $show }`）。
-how-to-edit = モデルには、値を壊さずに編集する方法を伝えました。
placeholder-denied = { $guards } がこの呼び出しを拒否しました。[REDACTED:...] は実際の値ではなく、ここでは元の値に戻せません。{ -how-to-edit }
value-damaged = { $guards } がこの呼び出しを拒否しました。{ $path } の { $line } 行目にある伏せた値（{ $kind }）が壊れるためです。{ -how-to-edit }
-value-unseen = モデルには、その箇所は [REDACTED:...] としか見えていません。
value-removed = { $guards }: この操作は、{ $path } の { $line } 行目にある伏せた値（{ $kind }）を取り除きます。{ -value-unseen }
value-deleted = { $guards }: この操作は、{ $path } の { $line } 行目にある伏せた値（{ $kind }）をファイルごと削除します。{ -value-unseen }
value-may-change = { $guards }: この操作は、{ $path } の { $line } 行目にある伏せた値（{ $kind }）を変更する可能性があります。{ -value-unseen }
value-gone = hookctl: モデルに伏せていたシークレットが、{ $files } で変更または削除されました。意図した変更かどうか確認してください。
commit-denied = { $guard } がこの呼び出しを拒否しました。キーがコミットされるためです: { $keys }。キーを取り除くか、そのファイルをコミットから外し（`git restore --staged`、.gitignore）、キーは環境変数から読むようにしてください。
push-denied = { $guard } がこの呼び出しを拒否しました。キーが公開されるためです: { $keys }。ファイルからだけでなく、そのコミットからも取り除く必要があります。
commit-unchecked = { $guard } は、キーがコミットされるかどうかを確認できませんでした: { $cause }。
push-unchecked = { $guard } は、キーが公開されるかどうかを確認できませんでした: { $cause }。
history-too-long = 履歴が多すぎて検索できません
for-the-user = { $advice }
key-in-file = { $path }:{ $line } の { $kind }
key-in-commit = コミット { $commit } の { $path }:{ $line } にある { $kind }
key-in-message = コミット { $commit } のメッセージにある { $kind }
key-in-command = このコマンド自体に書かれた { $kind }
