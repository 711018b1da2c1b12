## The deep check of a debugger bridge

help-deep = セッションがなければ、デバッガーのブリッジ経由で小さなプログラムのデバッグも試します
deep-title = 詳細チェック
deep-hop-bridge = ブリッジへの接続
deep-hop-start = プログラムの起動
deep-hop-threads = スレッドの取得
deep-hop-stack-trace = スタックの取得
deep-hop-evaluate = 式の評価
deep-hop-stop = 停止

deep-passed = エディターのデバッガーで、小さなプログラムの起動、調査、停止ができました。
deep-held = このサーバーは起動が許可されていないため、詳細チェックは行いませんでした。
    .remedy = 先にサーバーを有効にするか、承認してください。
deep-no-bridge = このサーバーはデバッガーのブリッジではないため、詳細チェックは行いませんでした。
    .remedy = `start_debug`、`execute_command`、`stop_debug` のツールを持つサーバーを指定してください。
deep-busy = 実行中のデバッグセッションを妨げないよう、詳細チェックは行いませんでした。
    .remedy = セッションの終了後に、もう一度試してください。
deep-unwritable = 詳細チェック用のプログラムを Trilight のデータフォルダーに書き込めないため、詳細チェックは行いませんでした。
    .remedy = フォルダーの書き込み権限と、ディスクの空き容量を確認してください。
deep-unreachable = ブリッジに接続できません。
    .remedy = エディターを開き、ステータスバーでブリッジの状態を確認してください。
deep-no-debugger = ブリッジは応答しますが、エディターに `node` 用のデバッガーがインストールされていません。
    .remedy = 組み込みの JavaScript Debugger 拡張機能を有効にしてください (拡張機能で `@builtin js-debug` を検索します)。
deep-failed-bridge = ブリッジはハンドシェイクに応答しますが、デバッガーの状態を返しません。
    .remedy = エディターのウィンドウを再読み込みしてください。
deep-failed-start = ブリッジは応答しますが、エディターがデバッガーでプログラムを起動できません。
    .remedy = エディターにダイアログが出ていれば閉じ、エディターの PATH に Node.js があることを確認してください。
deep-failed-threads = プログラムは起動しますが、デバッガーがスレッドの一覧を返しません。
    .remedy = エディターのデバッグコンソールを確認してから、ウィンドウを再読み込みしてください。
deep-failed-stack-trace = プログラムは起動しますが、デバッガーが停止位置を返しません。
    .remedy = エディターのデバッグコンソールを確認してから、ウィンドウを再読み込みしてください。
deep-failed-evaluate = プログラムは先頭で停止しますが、デバッガーが式を評価できません。
    .remedy = エディターのデバッグコンソールを確認してから、ウィンドウを再読み込みしてください。
deep-failed-stop = プログラムはデバッグできますが、セッションを停止できません。
    .remedy = 名前が `trilight-deep-check` で始まるセッションを、エディターで停止してください。
