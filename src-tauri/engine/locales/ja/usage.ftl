## The clients' own records

transcripts-terms = Trilight はこのマシンに保存された AI クライアントの会話記録を読み、MCP の呼び出しごとの時刻・ツール名・結果と、失敗時の伏せ字処理済みの 1 行だけを保存します (プロンプト、引数、正常な応答は保存しません)。
records-left = クライアントの記録のうち、古いファイル { $count } 件が未読です。次回の検査で続きを読みます。`trilight usage` ですべて読み込めます。

caption-client-called = { $client } が `{ $tool }` を呼び出し ({ $ago })
caption-client-failed = { $client } で `{ $tool }` が失敗 ({ $ago })

calls-fail-in-client = ここでは動作しますが、{ $client } での直近 { $count } 回の呼び出しは失敗しています。
    .remedy = { $client } を再起動してください。それでも失敗する場合は、その PATH や環境変数を `trilight check --verbose` と比べてください。
    .explain = Trilight の呼び出しは成功しましたが、クライアントの記録では直近の呼び出しが失敗しています。クライアントが古いプロセスを使い続けている、環境やサインインが異なる、または実際に使うツールが Trilight の呼び出すツールより多くのものを必要としている可能性があります。根拠はクライアントが記録した行です。ログには呼び出しの引数がないため、ログからは既知の原因を示す語句だけを保存します。
calls-fail-in-client--unprobed = { $client } での直近 { $count } 回の呼び出しが失敗しています。原因は特定できません。
    .remedy = { $client } でエラーの全文を確認してください。
works-in-client = ここでは失敗しますが、{ $client } での直近の `{ $tool }` の呼び出しは成功しています。
    .remedy = { $client } は、問題が起きる前に起動したプロセスを使っている可能性があります。再起動後も動作する場合は、起動条件が Trilight の想定と異なります。
    .explain = 検査は失敗しましたが、クライアントの記録には最近成功した呼び出しがあります。問題がクライアントの起動より後に生じて次回の起動で表面化するか、Trilight が再現できない方法でクライアントがサーバーを起動しています。
exited--in-client = { $client } での呼び出し中にサーバーが終了しました。
    .remedy = { $client } で再接続してください。再び終了する場合は、`trilight check --call` で同じ呼び出しを行い、出力を確認してください。
sign-in-required--in-client = サーバーは応答しますが、{ $client } のサインインが失効しています。
    .remedy = { $client } でもう一度サインインしてください。

## Use

usage-calls = { $client } は 30 日間に { $calls } 回呼び出しました{ $failed ->
        [0] {""}
       *[other] {" "}(失敗 { $failed } 回)
    }。
usage-unused = { $client } は 30 日間呼び出していません。
usage-none-yet = 呼び出しの記録はまだありません。
usage-needs-transcripts = { $client } の呼び出しは会話記録にしか残りません。
usage-unrecorded = { $client } は呼び出しの記録を残しません。
usage-unused-share = { $count } 個中 { $unused } 個 (約 { $tokens } トークン)
usage-heading =
    .tokens = トークン
    .unused = 未使用のツール
    .month = 過去 30 日間
    .tool = ツール
    .calls = 呼び出し
    .failed = 失敗
    .last = 最終呼び出し
chart-calls = 呼び出し { $count } 回
chart-failed = 失敗 { $count } 回
chart-no-calls = この期間の呼び出しはありません
bundle-usage = クライアントによる呼び出し

help-usage = 各サーバーの実際の呼び出しと、未使用のサーバーやツールを表示します
    .examples =
        trilight usage --allow transcripts
        trilight usage github
help-usage-allow = 今回に限りクライアントの会話記録も読みます。プロンプト、引数、正常な応答は保存しません
cli-usage-allow = 一部のクライアントは呼び出しを会話記録にしか残しません。`trilight settings --allow transcripts` で会話記録の読み取りを許可できます。

window-usage = 利用状況
    .title = 実際の呼び出しと未使用のツール
    .cost = クライアントは、必要時に読み込む設定でない限り、会話のたびに各サーバーのツール一覧をモデルへ送ります。トークン数は 4 バイトを 1 とした概算です。
    .total = 30 日間未使用のサーバーやツールが、約 { $tokens } トークンを占めています。
    .nothing = 30 日間未使用と分かっているものはありません。
    .unused = 未使用
    .tokens = 約 { $tokens } トークン
    .unused-tools = ツール { $count } 個中 { $unused } 個が未使用 (約 { $tokens } トークン)
    .tool-calls = 呼び出し { $calls } 回{ $failed ->
        [0] {""}
       *[other] 、失敗 { $failed } 回
    }
window-real-calls = { $client } での呼び出し
    .failures = 最近の失敗
window-transcripts = 会話記録から呼び出しを読み取る
    .forgets = オフにすると、会話記録から得た情報をすべて消去します。
