## The guard's findings

reverted = この登録は、直前の変更より前の内容に戻っています。
    .remedy = 自分で戻したのでなければ、このファイルを書き換えるツールがないか確認してください。
    .explain = `trilight undo` 以外の方法で、登録が以前の内容に戻りました。インストーラー、同期ツール、編集中に起動していたクライアントが、古い内容を書き戻すことがよくあります。Trilight が自動で修復し直すことはありません。原因のツールを止めてから、もう一度修復してください。
reverted--repair = Trilight による修復が、Trilight 以外によって書き戻されました。
    .remedy = インストーラー、同期ツール、起動したままのクライアントなど、このファイルを書き換えるものを特定してから、もう一度修復してください。
reverted--direct-launch = 直接起動の登録が、起動時にパッケージを取得する形式に書き戻されました。
    .remedy = インストーラーや同期ツールなど、このファイルを書き換えるものを特定してから、もう一度修復してください。
reverted--repeatedly = この登録は繰り返し書き戻されています (30 日間で { $count } 回)。
    .remedy = 修復してもまた戻されます。このファイルを管理しているツールを止めるか、そのツール側で変更してください。
reverted--file = Trilight が修復したこのファイルの問題が再発しています。
    .remedy = このファイルを保存するエディターやスクリプトを確認してから、もう一度修復してください。
reverted--file-repeatedly = Trilight が { $count } 回修復したこのファイルの問題が再発しています。
    .remedy = 修復しても再発します。このファイルを保存するエディターやスクリプトの設定を変更してください。
secret-blanked = 値が入っていた `{ $name }` が、空になったか削除されています。
    .remedy = 値を入れ直し、この登録を書き換えたツールがないか確認してください。Trilight の履歴に値は残っていません。
    .explain = 以前は値が入っていた認証情報が、空になったか削除されています。テンプレートからサーバーを登録し直すツールは、キーを消してしまうことがよくあります。Trilight の履歴には長さと鍵付きハッシュしかないため、値を入れ直してください。
secret-blanked--repeatedly = `{ $name }` が 30 日間で { $count } 回、空に書き換えられています。
    .remedy = 入れ直してもまた消されます。この登録を書き換えるツールを止めるか、そのツール側に値を設定してください。

## A registration's history

change-first = 初めて検出
change-by-other = Trilight 以外による変更
change-by-repair = Trilight が修復 (読み戻して確認済み)
change-by-undo = 修復を取り消し
change-reverted = Trilight 以外による書き戻し
change-since-it-worked = 最後に動作した時点からの変更
value-length =
    { $length ->
        [0] 空
       *[other] { $length } 文字
    }
value-placeholder = クライアントが値を埋めるプレースホルダー
approval-changes = 承認した時点からの変更
approval-values = この登録が設定する値
value-another = { $value } (別の値)

## Repairs

repair-absolute-path = 絶対パス `{ $path }` を使います。
    .name = 絶対パスに変更
repair-add-to-path = `{ $program }` がある `{ $folder }` を、このサーバーの PATH に追加します。
    .name = PATH にフォルダーを追加
repair-direct-launch = `{ $package }` ({ $version }) をインストールし、`{ $runner }` を使わずに直接起動します。
    .name = 直接起動に変更
    .caution = パッケージを `{ $folder }` にダウンロードし、インストールスクリプトを実行します。以後は `trilight fix NAME --update` などで更新するまで、このバージョンのままです。
repair-update = `{ $package }` を { $version } に更新します。
    .name = パッケージの更新
    .caution = パッケージを `{ $folder }` にダウンロードし、インストールスクリプトを実行します。取り消せるよう、古いバージョンは残します。
repair-raise-limit = `{ $key }` を設定して、{ $client } が起動を { $seconds } 秒待つようにします。
    .name = 起動の制限時間を延長
    .caution = この制限時間は { $client } のすべてのサーバーに適用されます。
repair-cmd-wrapper = コマンドを `cmd /c` 経由で起動します。
    .name = cmd 経由で起動
repair-stand-in = このサーバーの PATH の末尾に、代理プログラム `{ $program }.exe` を追加します。これは `{ $folder }` に置く Trilight のコピーで、インストール済みの `{ $program }` を起動します。サーバーのツールはそのまま使えます。
    .name = .cmd の代理プログラム
caution-frozen-path = このクライアントは自身の PATH を参照できないため、登録には現在の PATH をコピーします。後から追加したフォルダーは反映されません。
caution-through-cmd = `{ $program }` は cmd.exe 経由でしか起動できないため、改行や `" % ! ^ & | < >` を含む引数は拒否されます。
repair-wrap-beside = `{ $program }` 用の `trilight wrap` を、`{ $name }` という名前で追加登録します。
    .name = 内蔵ラッパーの登録
    .caution = ツールはこのサーバーのものとは異なり、バージョンを返すものと、`{ $program }` を任意の引数で実行するものの 2 つです。このサーバーの登録はそのまま残り、キーはコピーしません。
repair-split-command = コマンドラインをコマンドと引数に分けます。
    .name = コマンドラインの分割
repair-expand-path = `{ $text }` を `{ $folder }` に書き換えます。
    .name = パスの展開
repair-trust-folder = このサーバーに `GEMINI_CLI_TRUST_WORKSPACE=true` を設定します。
    .name = Gemini CLI のフォルダー信頼
    .caution = このサーバーから実行される Gemini CLI は、どのフォルダーも信頼するようになります。そのフォルダーの設定と `.env` を読み込み、フックや MCP サーバーを確認なしで起動します。
repair-plain-utf8 = ファイルを BOM なしの UTF-8 で保存します。
    .name = BOM なし UTF-8 に変更
repair-trailing-comma = 閉じ括弧の直前にあるカンマを削除します。
    .name = 末尾カンマの削除
repair-root-key = サーバーを `{ $expected }` の下に移します。
    .name = ルートキーの修正
repair-add-type = `{ $name }` に `"type": "{ $type }"` を追加します。
    .name = type の追加
repair-move-setting = `{ $old }` を `{ $new }` に移します。
    .name = 設定の移動
    .caution = これらの設定は Gemini CLI に無視されていました。移動すると有効になります。

caution-project = プロジェクトのファイルに、このマシン固有のパスを書き込みます。ほかの人の環境では動かないため、コミットに含めないでください。
caution-link = このファイルはリンクです。リンクはそのままで、`{ $target }` を変更します。
caution-snippet-secret = `[secret:…]` の部分には、今の値をそのまま残してください。

obstacle-managed = 管理者が管理するファイルのため、Trilight は編集しません。管理者に変更を依頼してください。
obstacle-plugin = プラグインのファイルは次の更新で上書きされるため、Trilight は編集しません。プラグインの作者に変更を依頼してください。
obstacle-unapproved = 修復は書き込む前に試しますが、このプロジェクトのサーバーは未承認です。先に `{ $name }` を承認してください。
obstacle-format = このファイルは、ほかの部分を変えずに編集することができません。手動で変更してください。
obstacle-syntax = このファイルには別の構文エラーがあり、Trilight は推測では直しません。手動で修正してください。
obstacle-read-only = ファイルが読み取り専用です。ファイルの生成元で変更してください。
obstacle-hard-linked = このファイルにはハードリンクがあり、安全な書き込みではリンクが切れてしまいます。手動で変更してください。
obstacle-merged = 変更する値は、クライアントがこのファイルとマージする別のファイルにあります。そちらで変更してください。
obstacle-breaks-another = このファイルは { $client } も読んでおり、`{ $name }` が使えなくなります。クライアントごとにファイルを分けてください。
obstacle-other-form = 正しいキーの下に移しても、{ $client } はこれらの登録を受け付けません。{ $client } の形式で書き直してください。
obstacle-secret = `{ $name }` の値が失われるため、この変更は行いません。
obstacle-data-setting = このサーバーはデータを自身のコードと同じ場所に保存するため、別のコピーから起動するとデータが引き継がれません。ファイルを消えないフォルダーに移し、そのフルパスを `{ $setting }` に設定してから、もう一度試してください。
obstacle-data-file = このサーバーは { $file } にデータを保存しており、変更後はそれを見つけられなくなります。データを消えないフォルダーに移し、サーバーにその場所を設定してから、もう一度試してください。
obstacle-cmd-syntax = cmd.exe が構文として解釈する文字が引数に含まれています。代わりに `node` でスクリプトを起動してください。
obstacle-registry = パッケージのバージョンを取得できませんでした: { $cause }

diff-line = { $line } 行目
encoding-utf8 = (UTF-8 で保存)
encoding-utf8-bom = (BOM 付き UTF-8 で保存)
encoding-utf16 = (UTF-16 で保存)

applied-probed = 修復後の登録を検査し、`{ $file }` に書き込みました。
applied-unprobed = `{ $file }` に書き込みました。サーバーは起動していません。
applied-no-help = 修復しても改善しなかったため、ファイルは変更していません。
applied-stale = 差分の作成後にファイルが変更されたため、書き込んでいません。もう一度修復内容を確認してください。
applied-not-installed = パッケージをインストールできなかったため、ファイルは変更していません: { $cause }
applied-unwritten = ファイルは変更していません: { $cause }
applied-overwritten = 修復を書き込みましたが、直後に別のプログラムが登録を変更しました。クライアントを終了してから、もう一度修復してください。
applied-timing = ハンドシェイク: 修復前 { $before }、修復後 { $after }
applied-restart = 反映するには { $client } を再起動してください。

read-back-server = サーバー
read-back-command = コマンド
read-back-args = 引数
read-back-url = URL
read-back-limit = 起動の制限時間

undo-title = 直前の修復 ({ $repair }) を取り消します。
undo-done = `{ $file }` の修復 ({ $repair }) を取り消しました。
undo-nothing = 取り消せる修復はありません。
undo-edited = 修復後に `{ $file }` の `{ $key }` が編集されているため、何も変更していません。修復前のファイルは `{ $backup }` にあります。
undo-unreadable = `{ $file }` の修復とその後の編集を切り分けられないため、何も変更していません。修復前のファイルは `{ $backup }` にあります。
undo-gone = `{ $file }` がありません。修復前のファイルは `{ $backup }` にあります。
undo-raced = 別のプログラムがちょうど `{ $file }` に書き込んだため、何も変更していません。もう一度試してください。

## The fix command

fix-question = この修復を適用しますか? [y/N]
fix-trying = 修復を試しています…
fix-read-back = ファイルから読み戻した内容:
fix-needs-yes = 何も書き込んでいません。適用するには `--yes` を付けて再実行してください。
fix-needs-another-yes = 最後の修復は権限を広げるもので、今回初めて必要だと分かったため書き込んでいません。適用するには、もう一度実行してください。
fix-nothing = 修復するものはありません。
fix-no-update = Trilight がインストールしたパッケージに、新しいバージョンはありません。
fix-by-hand = 次の問題は自動では修復できません:
fix-by-name = `{ $name }` には任意の修復があります。確認するには、この名前を指定して `trilight fix` を実行してください。
help-fix-id = 以前の実行で表示された、この ID の修復だけを対象にします
failure-unknown-repair = ID が { $id } の修復はありません。ID はファイルの内容とともに変わります。`trilight fix` をもう一度実行して確認してください
fix-undo-hint = 直前の修復は `trilight undo` で取り消せます。

help-fix = 検査で見つかった問題の修復案を表示し、同意の後に適用します
    .examples =
        trilight fix
        trilight fix github --yes
        trilight fix github --update
help-fix-names = 対象のサーバー。名前を指定すると、任意の修復も提案します
help-fix-yes = 同意を求めずに修復を適用します
help-fix-only = この種類の修復だけを行います (複数指定可)
help-fix-update = Trilight がインストールしたパッケージの新しいバージョンを探します
help-undo = その後の編集は残したまま、直前の修復を取り消します
    .examples =
        trilight undo
        trilight undo github --dry-run
help-undo-dry-run = 変更内容を表示するだけで、書き込みません
help-undo-name = このサーバーの直前の修復を取り消します
