# Written by a model, and not reviewed by a native speaker. docs/languages.md has the rules of style.

## Lists and causes

list-comma = 、
list-and = { $items }、{ $last }
list-and-more = { $items } ほか
list-and-count = { $items } ほか { $count } 件
more-problems = ほかに { $count } 件あります。
with-cause = { $problem }: { $cause }
about = { $subject }: { $text }

## When a hook cannot do its job

hooks-failed = { $hooks } が処理を完了できませんでした: { $cause }
guard-failed = ガードが処理を完了できませんでした: { $cause }
crashed = { $place } で異常終了しました
too-slow = { $seconds } 秒以内に終わりませんでした
input-too-large = 入力が上限の { $megabytes } MB を超えています
options-gone = { $folder } がなくなっています。`{ $command }` を実行してください
options-bad = { $path } のオプションに誤りがあります: { $cause }
options-missing = { $path } にオプションがありません: { $cause }
lockout = 詳しくは `{ $doctor }` で確認できます。{ $way_out }
way-out = フックを止めるには、`{ $disable }` を実行するか、次のコマンドで起動してください: { $start }
way-out-of-guest = フックを止めるには、`{ $disable }` を実行してください。
way-out-of-managed = このフックは管理者が設定したもので、hookctl disable-all でも { $start } でも止められません。このマシンの管理者に、次のコマンドの実行を依頼してください: hookctl remove --all --scope managed

## Other clients

guest-cannot-ask = { $client } ではフックから確認を求められないため、この操作を拒否しました。必要な操作であれば、ご自身で実行してください。
guest-placeholder-denied = hookctl がこの呼び出しを拒否しました。[REDACTED:...] は実際の値ではなく、ここでは元の値に戻せません。{ -how-to-edit }

## The other built-in hooks

notify-done = Claude の作業が終わりました
notify-waiting = Claude が応答を待っています
notify-request = Claude が確認を求めています（{ $text }）
notify-command-failed = `command` が失敗しました。ターミナルで試してください
check-same-failure = check: `{ $command }` が同じ内容で再び失敗したため、ターンを終了します。残っている問題は、このコマンドを実行すると確認できます。
check-last-try = check: 最後の試行でも `{ $command }` が失敗したため、ターンを終了します。残っている問題は、このコマンドを実行すると確認できます。
check-commit-denied =
    { "[" }check] コミット前の確認が失敗したため、この呼び出しは実行しませんでした。モデルには、修正してからコミットし直すよう伝えました。
    { $report }
check-too-slow = `{ $command }` が { $seconds } 秒以内に終わらなかったため、終了させました。--set timeout=SECONDS で時間を延ばせます
check-cannot-run = `{ $command }` を実行できませんでした（{ $cause }）。必要なものをインストールするか、別のコマンドを設定してください
cannot-start = `{ $command }` を起動できません: { $cause }
formatter-failed = `{ $command }` が失敗しました（{ $status }）: { $complaint }
formatter-too-slow = `{ $command }` が { $seconds } 秒以内に終わりませんでした
project-changed = この会話は別のプロジェクトに移りました。/clear で新しい会話を始められます。
project-missing = `{ $name }` に設定された { $folder } はフォルダではありません。--set repos.{ $name }=PATH で設定し直すか、`{ $command }` を実行してください
no-record = `{ $term }` の情報を取得できませんでした: { $cause }
table-unusable = 表 { $path } を使用できません: { $cause }
the-command = コマンド
the-url = URL
call-not-made = { $subject }を呼び出せません: { $cause }
call-too-slow = { $subject }の呼び出しが { $seconds } 秒でタイムアウトしました。--set timeout=SECONDS で時間を延ばせます
call-failed = { $subject }の呼び出しが失敗しました（{ $status }） { $complaint }
call-gave-too-much = { $subject }の応答が 1 MB を超えています。1 件だけ返すようにしてください

## init

ask-clients = どのクライアントに設定しますか？
ask-scope = フックをどの範囲で使いますか？
choice-user = user: 自分用（すべてのプロジェクト）
choice-project = project: コミットして全員で共有（{ $project }）
choice-local = local: 自分用（{ $project } のみ）
ask-hooks = どのフックを使いますか？
ask-several = { $question }（Space で選択、Enter で次へ）
ask-proposed = これらのコマンドを使いますか？
ask-value = { $option }（Enter で省略）
ask-list = { $option } を 1 つずつ入力（空のまま Enter で終了）
ask-map = { $option } を NAME=VALUE の形式で 1 つずつ入力（空のまま Enter で終了）
no-client-picked = クライアントが選択されなかったため、何も書き込んでいません
no-hook-picked = フックが選択されなかったため、何も書き込んでいません
cancelled = 中止しました。何も書き込んでいません

## add

this-installs = 次の内容をインストールまたは更新します（{ $scope }）
this-installs-command = 次のコマンドをインストールします（{ $scope }）
command-on-event = { $event } のとき: { $command }
event-hook = { $event } フック
mod-name = hookctl の mod
mod-description = フックでは扱えない内容を Claude Code の内部で伏せます。開いている会話には再起動後に適用されます
scope-user = user スコープ: すべてのプロジェクト
scope-user-of-guest = user スコープ: { $client }、すべてのプロジェクト
scope-of-guest = { $scope } スコープ: { $client }、{ $project }
scope-package = managed スコープ、パッケージ用: { $folder }
scope-managed = managed スコープ: このマシンのすべてのユーザーとプロジェクト
scope-subfolder = project スコープ: Claude Code を { $project } で起動したときのみ。リポジトリ全体には -C { $root } を指定してください
scope-folder = { $scope } スコープ: Claude Code を { $project } で起動したとき
scope-repository = { $scope } スコープ: { $project } のリポジトリ
program-linked = フックは、{ $target } へのリンク { $link } から hookctl を実行します。
program-copied = フックは、hookctl のコピー { $link } を実行します。
this-deletes = { $path } を削除します。
ask-write = この変更を書き込みますか？
dry-run = ドライランのため、何も書き込んでいません。
declined = 何も書き込んでいません
no-terminal = 確認に使えるターミナルがないため、何も書き込んでいません。--yes を付けて実行してください
edited-meanwhile = 確認している間にファイルが編集されました。その編集に対する変更は次のとおりです。
installed = { $hook } をインストールしました（{ $scope }）。
already-installed = 変更はありません。{ $hook } はインストール済みです（{ $scope }）。
inactive = { $hook } は現在動作しません: { $cause }
will-not-work = このフックは動作しません: { $cause }

## What `add` notes about a hook's options

note-proposed = { $hook } のコマンドは、このプロジェクトのファイルをもとにした提案です。--set で変更できます。
note-terms = { $count } 件の語句を読み込みました。
note-list-committed = project スコープでは語句の一覧がコミットされ、リポジトリを読める全員に見えます。自分だけで使うには --scope local を指定してください。
note-no-notifier = この環境にはデスクトップ通知がないため、ターミナルのベルを鳴らします。`--set command=...` で独自のコマンドを実行できます。
note-not-installed = `{ $program }` がインストールされていません。インストールされるまで、`{ $option }` は通知を出すだけになります。
note-endless = `{ $command }` は終了しないコマンドのようです。その場合は、毎回タイムアウトします。
note-some-files = `{ $command }` は { $patterns } だけを対象に実行されます。ほかのファイルを対象にするには 'edit=PATTERNS: COMMAND' と書いてください。
note-log = プロンプトは { $path } に記録されます。
note-log-in-git = ログが git リポジトリの中にあります。ログとその .1 ファイルが git で無視されることを確認してください。
note-command-folder = コマンドは { $folder } で実行されます。
note-every-project = このコマンドは、開いたすべてのプロジェクトのフォルダで実行されます。このプロジェクトだけにするには --scope local を指定してください。
note-instructions-cut = 指示は途中で切られます。クライアントがフックから受け取るのは { $limit } 文字までです。
note-instructions-masked = 指示に、シークレットまたはガードの対象となる値が含まれています。その値は伏せられます。
note-all-hidden = { $folder } の中身は、すべて隠しファイルか git で無視されるものです。--set all=true で一覧に含められます。
note-no-projects = 指定したフォルダの下には、まだ git リポジトリがありません。
note-projects = 指定したフォルダの下に { $count } 件のプロジェクトが見つかりました: { $names }。ふだんの文章にも現れる名前は、--set exclude=NAME で除外してください。

## The hooks' descriptions, and the options that `init` asks for. Their English is in each hook.toml

hook-secret-guard = API キーやパスワードの送信とコミットを防ぎます
hook-pii-guard = 個人情報の送信を防ぎます
hook-word-guard = コードネームなど、登録した語句の送信を防ぎます
    .words = 対象の語句。複数ある場合はカンマで区切り、カンマを含む語句は引用符で囲みます
    .patterns = ほかの語句を表す正規表現
    .file = 語句のファイル（1 行に 1 つ、箇条書き、表、JSON、YAML、TOML）。注記やほかの列はブロックされません
hook-command-guard = シェルコマンドで失われるものを保存するか、実行を止めます
hook-file-guard = 保護したパスの編集を止めます
    .paths = 保護するパス（gitignore の書式）。複数は `{ "{" }a,b{ "}" }` やカンマで指定します。`!PATTERN` は標準の確認も省きます
hook-notify = Claude が応答待ちになったときや作業を終えたときに通知します
hook-format-on-edit = 編集されたファイルにプロジェクトのフォーマッターを実行します
hook-check = プロジェクトの lint やテストを実行し、失敗をモデルに伝えます
    .edit = 編集のあとに実行するコマンド。{ "{" }file{ "}" } はそのファイルで、`*.py: ` などを前に付けると対象を絞れます
    .stop = ファイルを変更したターンの終わりに実行するコマンド。失敗すると、モデルに修正させます
    .commit = モデルの `git commit` の前に成功する必要があるコマンド
hook-instructions = すべてのプロンプトに決まった指示を追加します
    .text = 指示の内容
    .file = 指示を書いたテキストファイル
    .preset = 用意された指示。あいまいな依頼には、作業の前に質問させます
    .command = 出力を追加するシェルコマンド。プロジェクトのフォルダで実行されます
hook-dir-listing = フォルダ内のファイル名を追加します
    .path = 一覧にするフォルダ
hook-git-context = ブランチ、変更されたファイル、日付を追加します
hook-repo-switcher = プロンプト内のプロジェクト名から、そのパスを伝えます
    .repos = プロジェクト名とそのフォルダ。1 つのフォルダに複数の名前を付けられます
    .roots = git リポジトリを 3 階層下まで探すフォルダ。フォルダ名がプロジェクト名になります
hook-lookup = プロンプト内の登録済みの用語について、その情報を追加します
    .table = 用語ごとの情報を収めた CSV、TSV、JSON のファイル
    .terms = コマンドや URL で調べる用語
hook-prompt-log = プロンプトの時刻とサイズ（指定すれば伏せた本文も）を記録します
    .text = プロンプトの本文も、値を伏せて記録します
