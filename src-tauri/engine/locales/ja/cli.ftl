## Help

help-heading =
    .usage = 使い方
    .commands = コマンド
    .arguments = 引数
    .options = オプション
    .examples = 使用例
help-with-values = { $help } [指定できる値: { $values }]
help-with-default = { $help } [既定値: { $value }]
help-help = ヘルプを表示します
help-version = バージョンを表示します
help-trilight = MCP サーバーが本当に動くかを、起動・ツール・実際の呼び出しの 3 段階で確認します
    .examples =
        trilight check
        trilight check gemini --verbose
        trilight bundle --out report.zip
help-list = サーバーを探して設定を確認します (起動はしません)
    .examples =
        trilight list
        trilight list --client cursor --verbose
help-check = 3 つの段階をすぐに検査します
    .examples =
        trilight check
        trilight check github --client claude-desktop --verbose
        trilight check notes --call search --args '{"{"}"query": "todo"{"}"}' --save
        trilight check -- npx -y @modelcontextprotocol/server-memory
        trilight check --config .mcp.json --strict --json
help-approve = プロジェクトのサーバーの起動を、現在の起動内容で承認します
    .examples = trilight approve billing --project ~/shop --client claude-code
help-watch = ウィンドウなしでサーバーを監視します
    .examples =
        trilight watch
        trilight watch --json --metrics 127.0.0.1:9464
help-history = サーバーの検査履歴を表示し、グラフを出力します
    .examples = trilight history gemini --svg gemini.svg
help-set = サーバーごとの監視方法を表示・変更します
    .examples =
        trilight set playwright --mode manual
        trilight set search --daily-calls 2
        trilight set figma --host-app Figma
help-settings = 全サーバー共通の設定を JSON で表示・変更します
    .examples = trilight settings --interval 300 --limit cursor=45
help-schema = `list` と `check` のレポートの JSON Schema を出力します
    .examples = trilight schema > report.schema.json
help-completions = シェルの補完スクリプトを出力します
    .examples =
        source <(trilight completions bash)
        trilight completions powershell | Out-String | Invoke-Expression

help-name = サーバーの名前または ID
help-names = 対象とするサーバーの名前または ID
help-approve-names = サーバーの名前または ID
help-client = 対象のクライアント。--config や未登録のサーバーでは、適用するルール (既定: claude-code)
help-project = このプロジェクトのファイルも読み込みます (複数指定可)
help-config = このファイルだけを読み込みます。記載のサーバーは今回に限り承認されます
help-json = 標準出力に JSON だけを出力します
help-verbose = 各サーバーの起動方法と通信ログも表示します
help-strict = 要注意や未確認の段階、キーの拒否、未承認、検査対象なしの場合も終了コードを 1 にします
help-command = 未登録のコマンドを検査します
help-url = 未登録の URL を検査します
help-call = 第 3 段階で呼び出すツール
help-args = 呼び出しの引数 (JSON オブジェクト)
help-expect = 応答に期待する文字列
help-no-call = 第 2 段階までで終了します
help-allow = このコストがかかるレシピや推測の呼び出し、またはクライアントの会話記録の読み取りを許可します
help-save = 呼び出しや許可をこのサーバー用に保存し、定期検査でも使います
help-cold = パッケージキャッシュが空の状態での起動時間も測ります
help-registry = パッケージが放置されていないかレジストリに問い合わせます
help-wait = 1 回の応答を待つ最長時間 (既定: 90 秒、クライアントの制限時間が長ければその値)
help-svg = グラフをこのファイルに書き出します
help-interval = 各サーバーを検査する間隔。`settings` で `auto` にすると、正常な状態が続くサーバーほど間隔を広げます
help-metrics = このアドレスで Prometheus のメトリクスを公開します
help-mode = 検査のタイミング。`when-idle` は同じサーバーが実行中でないときだけ検査します
help-daily-calls = 定期検査での 1 サーバーあたり 1 日の呼び出し上限
help-pinned = プロジェクトを最近使っていなくても定期検査の対象にします
help-host-app = サーバーを内蔵するプロセスの名前。未起動の間は休止中になります。空にすると解除します
help-forget-check = 保存した呼び出しと許可を削除します
help-call-interval = 定期検査で呼び出しを行う最短の間隔
help-limit = 制限時間が不明なクライアントに使う制限時間 (複数指定可)
help-observer = Node.js や Python のサーバーが呼び出し中に使うプログラムと接続先を、オブザーバーで観測します
help-paused = すべての定期検査を一時停止・再開します
help-language = メッセージの言語
help-shell = シェル

## Output

cli-server = サーバー
cli-client = クライアント
cli-handshake = 応答時間
cli-proof = 結果
cli-held =
    .disabled = 無効
    .shadowed = 別の登録が優先
    .rejected = 読み込み不可
    .needs-approval = 未承認
cli-runs = 起動内容
cli-time = 日時
cli-limit = 制限時間
cli-id = ID
cli-program = プログラム
cli-url = URL
cli-arguments = 引数
cli-folder = フォルダー
cli-variable = 環境変数
cli-header = ヘッダー
cli-placeholder = { $name } ({ value-placeholder }、{ $origin })
cli-value = { $name }: { $length } 文字、{ $origin }
cli-inherited = 継承した変数
cli-environment = 環境
cli-assumed = 想定
cli-unknown = 不明な値
cli-paste = 再現コマンド
cli-observer = オブザーバー
cli-recipe = レシピ
cli-connection = 接続の段階
cli-list-size = 一覧のサイズ
cli-tools-added = 追加されたツール
cli-tools-removed = 削除されたツール
cli-memory = メモリ
cli-cold-start = コールドスタート
cli-mode = モード
cli-calls = 呼び出し
cli-calls-today = 本日の呼び出し
cli-pinned = ピン留め
cli-yes = はい
cli-no = いいえ
cli-host-app = ホストアプリ
cli-nothing-found = MCP サーバーが見つかりませんでした。検索した場所:
    .more = プロジェクトのファイルなど、ほかの場所は `--verbose` で表示できます。
    .remedy = --config FILE でファイルを、または --project DIR でプロジェクトを指定してください。
cli-listed = { $count } 件のサーバーが見つかりました (起動はしていません)。`trilight check` で検査できます。
cli-approved = { $id } を承認しました。起動内容: { $runs }
cli-needs-no-approval = { $id } はユーザー自身の登録のため、承認は不要です。
cli-saved = { $name } 用に保存しました。今後の検査と定期検査で使います。
cli-chart-saved = グラフを { $path } に保存しました。
cli-limit-known = { $client } の制限時間は分かっているため、この値は保存されますが使われません。制限時間は { $client } 側で変更してください。
cli-history-cut = 全 { $count } 件のうち直近 { $shown } 件です。すべて見るには `--json` を使ってください。
cli-not-saved = { $name } に { $tool } というツールがないため、呼び出しを保存しませんでした。
cli-history-count = { $count ->
        [0] このサーバーの検査履歴はまだありません。`trilight check` で検査できます。
       *[other] 全 { $count } 件です。
    }
cli-watching = { $total } 件中 { $count } 件のサーバーを { $interval }ごとに監視しています。Ctrl-C で終了します。
cli-watching-automatic = { $total } 件中 { $count } 件のサーバーを { $interval }ごとに監視しています。正常な状態が続くと間隔を広げます。Ctrl-C で終了します。
cli-watching-paused = 監視は一時停止中です。`trilight settings --paused false` で再開できます。
cli-following = 別の Trilight が定期検査を実行中です。終了するまで、その結果をここに表示します。

## Failures

failure-no-home = ホームフォルダーが不明です。HOME (Windows では USERPROFILE) を設定してください
failure-unknown-name = { $name } という名前のサーバーはありません。{ $count ->
        [0] サーバーは 1 件も見つかりませんでした。検索した場所は `trilight list` で確認できます。
       *[other] 見つかったサーバー:
    }
failure-misspelt-name = { $name } という名前のサーバーはありません。似た名前のサーバー:
failure-ambiguous-name = { $name } という名前のサーバーが { $count } 件あります。次の ID を使うか、--client を指定してください:
failure-name-needed = サーバーが複数あります。--call や --save の対象を名前で指定してください
failure-read = { $path } を読み込めません: { $cause }
failure-write = { $path } に書き込めません: { $cause }
failure-output = 出力できません: { $cause }
failure-runtime = 開始できません: { $cause }
failure-listen = { $address } で待ち受けできません: { $cause }

## Wrong usage

usage-command = `{ $argument }` というコマンドはありません。
usage-unknown = `{ $argument }` はここでは指定できません。
usage-missing = `{ $argument }` の指定が必要です。
usage-twice = `{ $argument }` は 1 回だけ指定できます。
usage-conflict = `{ $argument }` と `{ $other }` は同時に指定できません。
usage-no-value = `{ $argument }` には値が必要です。
usage-value = `{ $value }` は `{ $argument }` の値として使えません。
usage-values = 指定できる値: { $values }
usage-alike = 候補: { $alike }
usage-more = 詳しくは `--help` を参照してください。
expected-seconds = 0 より大きい秒数を指定してください。
expected-count = 0 以上の整数を指定してください。
expected-positive = 1 以上の整数を指定してください。
expected-address = 127.0.0.1:9464 のように、IP アドレスとポートを指定してください。
expected-object = JSON オブジェクトを指定してください。Windows PowerShell では、ダブルクォートの前にバックスラッシュが必要です。
expected-limit = cursor=45 のように、クライアントの ID と秒数を指定してください。
