## The server of `trilight wrap`. A model reads these as well as a person.

wrap-tool-version = { $program } を実行してバージョンを表示します。何も変更しません。
wrap-tool-run = { $program } を実行し、その出力を返します。
    .args = 引数のリストです。シェルを介さずそのまま渡されるため、引用符で囲む必要はありません。
    .stdin = プログラムの標準入力に渡すテキストです。
wrap-bad-arguments = 引数が正しくありません (Invalid arguments: { $detail })。`args` は文字列のリスト、`stdin` は文字列です。
wrap-silent = { $program } は何も出力せずに終了しました。
wrap-exited = { $program } は終了コード { $detail } で終了しました。
wrap-no-version = { $program } は起動しましたが、終了コード { $detail } で終了しました。バージョンの表示方法が異なる場合は、`trilight wrap` に `--version-arg` を指定してください。
wrap-signalled = { $program } はシグナル { $detail } で終了しました。
wrap-too-slow = 制限時間 ({ $detail } 秒) に達したため、{ $program } を停止しました。制限は `trilight wrap` の `--timeout` で変更できます。
wrap-too-much-output = 出力が上限 ({ $detail } バイト) に達したため、{ $program } を停止しました。上限は `trilight wrap` の `--max-output` で変更できます。
wrap-unsafe-argument = 実行しませんでした。{ $program } は cmd.exe を経由するため、{ $detail } 番目の引数がコマンドとして解釈されるおそれがあります。改行と " % ! ^ & | < > を取り除くか、テキストを `stdin` で渡してください。
wrap-not-found = このサーバーの PATH に、起動できる形式の { $program } がありません。
wrap-not-executable = { $detail } は実行できるプログラムではありません。
wrap-no-interpreter = { $program } に必要な { $detail } が見つかりません。
wrap-no-folder = 作業フォルダー { $detail } が見つかりません。
wrap-refused = { $program } を起動できませんでした: { $detail }
