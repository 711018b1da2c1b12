duration-ms = { $n } ms
duration-s = { $n } 秒

## Findings

needs-approval = プロジェクトのサーバーが未承認のため、起動していません。
    .remedy = 起動内容を確認してから、ウィンドウまたは `trilight approve { $name } --project { $project } --client { $client-id }` で承認してください。
    .explain = プロジェクトの設定ファイルは、第三者が書いたコードとして扱います。クライアントか Trilight で承認されるまで、そのサーバーは起動しません。承認は最初に確認した起動内容にだけ有効で、変更があれば Trilight で再承認が必要です。
needs-approval--changed = 承認後に起動内容が変更されたため、起動していません。
needs-approval--folder = このサーバーは { $folder } の `{ $path }` を使いますが、そのフォルダーは { $client } で信頼されていないため、起動していません。
    .remedy = { $client } でそのフォルダーを信頼するか、登録にフルパスを書いてください。
needs-approval--cannot-pin = クライアントでは承認済みですが、承認された起動内容を Trilight が記録できません。
    .remedy = Trilight のデータフォルダーを書き込み可能にするか、`--config` でファイルを指定して今回だけ許可してください。
asleep = 休止中: このサーバーを内蔵するアプリケーションが起動していません。
    .remedy = アプリケーションを起動すると、サーバーが再び応答します。
    .explain = このサーバーはエディターなどのアプリケーション内で動作し、その起動中だけ接続を受け付けます。失敗ではありません。アプリケーションが起動しているのにポートが閉じている場合は、起動の失敗として扱います。
not-probed = 今回は検査していません。
    .explain = このサーバーを検査しなかったか、誤解を招く結果だったため破棄しました。一時停止中のサーバーと、起動時に入力を求めたりブラウザーを開いたりするサーバーは、名前を指定したときだけ検査します。スリープやネットワーク切断をまたいだ検査は、グラフ上で空白になります。
not-probed--paused = 一時停止中のため、検査していません。
    .remedy = 名前を指定して検査するか、モードを変更してください。
not-probed--intrusive = 起動するとブラウザーが開いたりサインインを求められたりするため、検査していません。
    .remedy = 準備ができたら、名前を指定して検査してください。
not-probed--slept = 検査中にスリープしたか Trilight が一時停止されたため、結果を破棄しました。
    .remedy = もう一度検査してください。
not-probed--own-fault = Trilight がプロセスを起動できなかったため、サーバーの状態は判断できません。
    .remedy = メモリ、プロセス数、開いているファイル数に余裕を作ってから、もう一度検査してください。
not-probed--offline = ネットワークに接続されていないため、サーバーの状態は判断できません。
not-probed--daily-cap = 1 日の呼び出し回数の上限に達したため、呼び出しは行っていません。
    .remedy = 翌日まで待つか、名前を指定して検査するか、`trilight set NAME --daily-calls` で上限を上げてください。
second-copy--in-use = 同じサーバーが実行中で、二重に起動すると影響するおそれがあるため、検査していません。
    .remedy = 使用中のクライアントを終了するか、名前を指定して検査してください。
stale-result = 前回の結果が古く、現在の状態は確認できていません。
    .remedy = もう一度検査してください。
    .explain = 正常の判定は 1 日 (最長の間隔の 3 倍がそれより長ければその期間) だけ有効です。それを過ぎると、次の検査まで未確認になります。
machine-busy = 検査中はこのマシンの CPU に余裕がなかったため、かかった時間はサーバー本来のものではない可能性があります。
    .remedy = マシンの負荷が低いときに、もう一度検査してください。
    .explain = サーバーの応答が遅かった間、CPU の使用率は 95% 以上でした。このようなタイムアウトは、失敗とする前にもう一度試します。ただし、コストのある呼び出しは繰り返しません。同じ負荷の下では、クライアントから起動しても同じだけ遅れます。
check-unconfirmed = 保存した呼び出しは別のプログラム向けのため、実行しません。
    .remedy = 呼び出しを選び直して、もう一度保存してください。
    .explain = 保存した呼び出しと許可は、保存時のコマンド、引数、フォルダー、URL に結び付いています。別のプログラムでは同じツール名でも動作が異なる可能性があるため、変更後は再確認が必要です。

## What each light says

layer-launch = 起動
layer-tools = ツール
layer-call = 呼び出し
state-pass = 正常
state-warn = 要注意
state-fail = 失敗
state-unproven = 未確認
state-skipped = 未実行
summary-unprobed = まだ検査していません。
caption-skipped = 未実行
caption-launch-failed = ハンドシェイクに応答なし
caption-launch-ended = ハンドシェイクの前に、{ $took } で失敗
caption-call-capped = 1 日の呼び出し回数の上限に到達
caption-no-handshake = ハンドシェイクは未実施
caption-handshake = { $took } で応答
caption-handshake-of = { $took } で応答 (制限時間 { $limit })
caption-handshake-of-assumed = { $took } で応答 (想定の制限時間 { $limit })
caption-handshake-late = { $took } で応答 (制限時間 { $limit } を超過)
caption-tools = { $count } 個のツールを { $took } で取得
caption-tools-uncounted = { $took } で取得
caption-tools-failed = ツール一覧を取得できません
caption-no-call = 呼び出していません
caption-calls-would-fail = 呼び出しは動作しません
caption-call-failed = `{ $tool }` が失敗
caption-call-unproven = `{ $tool }` では確認できず
caption-call-server = `{ $tool }` が応答
caption-call-inner = `{ $tool }` が内部のプログラムを起動
caption-call-upstream = `{ $tool }` が上流のサービスに到達
observer =
    .node = NODE_OPTIONS で事前に読み込んだスクリプトが、呼び出し中のプログラム、接続先、ステータスを記録しました。
    .python = PYTHONPATH で事前に読み込んだスクリプトが、呼び出し中のプログラム、接続先、ステータスを記録しました。
    .set-aside = オブザーバー付きの起動がうまくいかなかったため、なしで起動し直しました。
    .unsuited = この起動方法には使えないため、使用していません。
    .no-call = 前回の検査では呼び出しを行わなかったため、使用していません。
    .off = 設定で無効になっています。

## The whole machine

headline-broken = 失敗 { $broken } 件
headline-broken-and-at-risk = { headline-broken }、要注意 { $risk } 件
headline-at-risk = 要注意 { $risk } 件
headline-unproven = 未確認 { $unproven } 件
headline-proven = { $proven } 件すべて正常
headline-all-off = 有効なサーバーがありません
headline-none = サーバーが見つかりません
headline-file = { $files ->
        [1] 設定ファイルに誤りがあります: { $file }
       *[other] { $files } 件の設定ファイルに誤りがあります
    }
headline-watched-proven = 正常 { $proven } 件
headline-none-watched = 監視中のサーバーがありません
tally-broken = 失敗 { $count } 件
tally-at-risk = 要注意 { $count } 件
tally-unwatched = 監視対象外 { $count } 件
tally-proven = 正常 { $count } 件
tally-unproven = 未確認 { $count } 件
tally-off = 無効 { $count } 件
shared-downloads = { $count } 件のサーバーは初回の起動時にパッケージをダウンロードするため、そのときは起動が遅くなります: { $names }
problem-launch = { $name }: { $since } から起動に失敗
problem-slow = { $name }: { $since } から起動が制限時間に間に合いません
problem-error = { $name }: { $since } からエラーを返しています
problem-connect = { $name }: { $since } から接続に失敗
problem-tools = { $name }: { $since } からツールを利用できません
problem-call = { $name }: { $since } から呼び出しに失敗
problem-other = { $name }: { $summary }
remark-connected = { $client } では「Connected」と表示される状態です。
remark-works-elsewhere = { $others } では動作しますが、{ $client } では動作しません。
foreseen-saved = `{ $tool }` (保存した呼び出し{ $cost ->
        [remote] 、リモートサービスを使用する場合あり
        [browser] 、ブラウザーを起動
        [model] 、モデルを実行する場合あり
       *[free] {""}
    })
foreseen-recipe = `{ $tool }` ({ $cost ->
        [remote] リモートサービスを使用
        [browser] ブラウザーを起動
       *[free] 無料、変更なし
    })
foreseen-needs-permission = なし (`{ $tool }` は{ $cost ->
        [browser] ブラウザーを起動する
        [model] モデルを実行する
       *[remote] リモートサービスを使用する
    }ため、許可が必要)
foreseen-remote-guess = 読み取り専用で引数不要のツールがあれば 1 つだけ (リモートサービスを使用する場合あり)
foreseen-guess = 読み取り専用でローカルかつ引数不要のツールがあれば 1 つだけ

## The chart

chart-empty = この期間の検査はありません
chart-limit = { $client } の制限時間 { $limit }
chart-limit-setting = { $client } の制限時間 { $limit } ({ $setting })
chart-limit-assumed = { $client } の制限時間 { $limit } (想定)
chart-limit-user = { $client } の制限時間 { $limit } (手動設定)
chart-config-changed = 登録変更
chart-cold-start = コールドスタート { $took }

## The store

store-set-aside = 履歴が破損していました。{ $path } に退避し、新しい履歴を開始しました。
store-not-saving = 結果を { $path } に保存できません: { $cause }
store-newer = { $path } は新しいバージョンの Trilight (形式 { $found }) で作成されたため、変更していません。Trilight を更新するか、TRILIGHT_HOME に別のフォルダーを指定してください。
store-failed = Trilight のデータを読み書きできませんでした: { $cause }

## Notifications

notice-failing = { $count ->
        [1] { $name } が失敗しています
       *[other] { $count } 件の MCP サーバーが失敗しています
    }
notice-recovered = { $count ->
        [1] { $name } が復旧しました
       *[other] { $count } 件の MCP サーバーが復旧しました
    }
notice-refused = { $count ->
        [1] { $name } が要注意になりました
       *[other] { $count } 件の MCP サーバーが要注意になりました
    }
notice-no-longer-failing = { $count ->
        [1] { $name } の失敗は解消されました
       *[other] { $count } 件の MCP サーバーの失敗は解消されました
    }
notice-file-broken = { $count ->
        [1] { $name } に誤りがあります
       *[other] { $count } 件の設定ファイルに誤りがあります
    }
notice-file-mended = { $count ->
        [1] { $name } の誤りは解消されました
       *[other] { $count } 件の設定ファイルの誤りは解消されました
    }
