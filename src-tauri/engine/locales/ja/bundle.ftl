## The report

bundle-title = Trilight MCP サーバー診断レポート
bundle-introduction = 各サーバーを AI クライアントと同じ方法で起動し、「起動する」「ツールを一覧できる」「実際の呼び出しが 1 回通る」の 3 点を別々に確認しました。クライアントは 1 点目だけで「Connected」と表示します。
bundle-privacy = 認証情報は `[secret:32]` のように長さだけを示します。ホームフォルダーは `~`、ユーザー名は `[user]` に置き換えています。成功した呼び出しの応答は含みません。
bundle-findings = 検出結果
bundle-launch = 起動方法
bundle-chart = ハンドシェイク時間とクライアントの制限時間
bundle-checklist = 確認項目
bundle-history = 登録の変更履歴
bundle-transcript = 最新の検査の通信ログ
bundle-log = クライアント自身のログ (末尾)
bundle-system = システム
bundle-scope =
    .user = ユーザー
    .project = プロジェクト
    .local = ローカル
    .managed = 管理者
    .plugin = プラグイン
bundle-absent = (なし)
bundle-file = 設定ファイル
bundle-program = 実行ファイル
bundle-folder = 作業フォルダー
bundle-variables = 設定された値
bundle-inherited = 継承した環境変数の数
bundle-path = PATH
bundle-server-info = サーバーが名乗る名前
bundle-protocol = プロトコル
bundle-assumed = 想定
bundle-probed = 検査日時
bundle-client-failed = { $client } のログにある直近の失敗
bundle-saved = { $path } を保存しました ({ $count } ファイル)。共有する前に、中の report.html を開いて内容を確認してください。
bundle-unprobed = { $count } 件のサーバーには最新の結果がありません。含めるには、先に `trilight check` を実行してください。

## The checklist

checklist-probe = 「Connected」ではなく検査で判定した
    .at = { $time } に検査しました。
checklist-timed = ハンドシェイクとツール一覧の時間を計測した
checklist-call = 実際の呼び出しを 1 回行った
checklist-upstream = 上流のサービスの拒否は「経路は正常」と解釈した
    .none = 拒否はありませんでした。
    .unreached = 呼び出しが上流のサービスに届いたことは確認できていません。
checklist-download = 初回ダウンロードがない、または計測して許容範囲だった
    .none = 起動時に何も取得しません。
    .measured = キャッシュが空の状態での起動は { $took } でした。
    .slow = キャッシュが空の状態での起動は { $took } で、制限時間を超えています。
    .unmeasured = 起動時にパッケージを取得します。コールドスタート (`trilight check --cold`) で計測してください。
checklist-inner = 内部のプログラムの設定が最新である
    .current = 呼び出しでは設定の問題は見つかりませんでした。設定ファイルまで確認するのは Gemini CLI だけです。
    .unreached = 呼び出しが内部のプログラムを起動したことは確認できていません。
checklist-guard = キーの消去や登録の書き戻しが起きていない
    .watched = 該当する変更はありません。{ $time } から監視しています。
checklist-read-back = 最後の変更を読み戻して確認した
    .unchanged = 初めて検出してから変更されていません。
    .done = { $time } の変更をファイルから読み戻しました。
    .unprobed = { $time } の変更はまだ検査していません。
checklist-needs-a-call = 呼び出しが通るまでは判断できません。
checklist-unreadable = クライアントが登録を受け付けるまでは判断できません。

## Help

help-bundle = 保存済みの結果から、安全に共有できる診断バンドルを作成します
    .examples =
        trilight bundle --out report.zip
        trilight bundle github --preview
        trilight bundle github --markdown
help-bundle-out = zip ファイルの保存先
help-bundle-preview = 保存せずに、診断バンドルの全ファイルを表示します
help-bundle-markdown = バグ報告用に、診断結果を Markdown で表示します
