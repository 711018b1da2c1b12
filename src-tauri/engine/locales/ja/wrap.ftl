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
wrap-too-slow = 制限時間 ({ $detail } 秒) に達したため、{ $program } を停止しました。制限時間は `trilight wrap` の `--timeout` で変更できます。
wrap-too-much-output = 出力が上限 ({ $detail } バイト) に達したため、{ $program } を停止しました。上限は `trilight wrap` の `--max-output` で変更できます。
wrap-unsafe-argument = 実行しませんでした。{ $program } は cmd.exe を経由するため、{ $detail } 番目の引数がコマンドとして解釈されるおそれがあります。改行と " % ! ^ & | < > を取り除くか、テキストを `stdin` で渡してください。
wrap-not-found = このサーバーの PATH に、起動できる形式の { $program } がありません。
wrap-not-executable = { $detail } は実行できるプログラムではありません。
wrap-no-interpreter = { $program } に必要な { $detail } が見つかりません。
wrap-no-folder = 作業フォルダー { $detail } が見つかりません。
wrap-refused = { $program } を起動できませんでした: { $detail }

## Its help

help-wrap = コマンドラインプログラムを最小限の MCP サーバーとして提供します
    .examples =
        trilight wrap -- gemini
        trilight wrap --timeout 60 --version-arg version -- go
        trilight check -- trilight wrap -- git
help-wrap-program = プログラムと、各呼び出しの引数の前に付ける引数
help-wrap-timeout = この時間を超えた呼び出しを停止します
help-wrap-max-output = 標準出力または標準エラー出力がこのサイズを超えた呼び出しを停止します
help-wrap-version-arg = version ツールが --version の代わりに渡す引数 (複数指定可)

## Faults that only Windows has

windows-shim--runner = Windows では `{ $program }` 自体が `.cmd` ファイルのため、サーバーから起動できません。
    .remedy = `trilight fix` を実行すると、サーバーから起動できる代理プログラム `{ $program }.exe` が追加されます。または、このサーバーの代わりに `trilight wrap -- PROGRAM` を登録してください。
windows-shim--powershell = `{ $program }` は PowerShell スクリプト `{ $found }` としてのみインストールされているため、プログラムとして起動できません。
    .remedy = `powershell -NoProfile -File` にそのパスを指定して起動するか、`.exe` または `.cmd` が作られる方法でインストールしてください。
command-not-found--split = cmd.exe を経由する際に、パスが `{ $head }` の後の空白で分割されました。
    .remedy = cmd.exe を介さずに `.exe` を起動するか、パスの代わりにプログラム名だけを指定するか、`dir /x` で表示される短い形式のパスを使ってください。
command-not-found--store-python = `python` の実体は Microsoft Store のエイリアスだけで、Python はインストールされていません。
    .remedy = Python をインストールし、Windows の設定の「アプリ実行エイリアス」で `python.exe` をオフにしてください。
command-not-found--store-python-first = `python` が `{ $found }` ではなく、Microsoft Store のエイリアスを指しています。
    .remedy = そのフルパスを指定するか、Windows の設定の「アプリ実行エイリアス」で `python.exe` をオフにしてください。
inner-program-missing--store-python = サーバーは起動しますが、サーバーが実行する `python` の実体は Microsoft Store のエイリアスだけです。
    .remedy = { command-not-found--store-python.remedy }
inner-program-missing--store-python-first = サーバーは起動しますが、サーバーが実行する `python` が `{ $found }` ではなく、Microsoft Store のエイリアスを指しています。
    .remedy = そのフォルダーをサーバーの PATH の先頭に置くか、Windows の設定の「アプリ実行エイリアス」で `python.exe` をオフにしてください。
env-missing--windows = Windows のプログラムに必要な `{ $variable }` がないまま、サーバーが起動されました。
    .remedy = cmd.exe で `echo %{ $variable }%` を実行して表示される値を、登録の `env` に `{ $variable }` として追加してください。
stand-in-refused = { $program } を起動しませんでした。{ $position } 番目の引数に、cmd.exe が構文として解釈する文字が含まれています。
