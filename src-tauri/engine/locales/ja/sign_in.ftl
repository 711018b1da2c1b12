## Findings

sign-in-required--lapsed = サーバーには到達できますが、Trilight のサインインが失効しています。
    .remedy = `trilight login NAME` でサインインし直してください。
sign-in-required--refused = サーバーには到達できますが、Trilight のサインインが拒否されました。
    .remedy = このサーバーを利用できるアカウントで、`trilight login NAME` からサインインし直してください。
sign-in-required--needs-scope = Trilight のサインインにないスコープを、サーバーが要求しています。
    .remedy = `trilight login NAME` でサインインし直してください。次回はそのスコープも要求します。
sign-in-required--refresh-failed = サーバーには到達できますが、Trilight のサインインを更新できませんでした。
    .remedy = 次の検査で再試行します。続く場合は、`trilight login NAME` でサインインし直してください。
sign-in-required--unreadable = サーバーには到達できますが、保存した Trilight のサインインを読み込めません。
    .remedy = システムのキーチェーンのロックを解除するか、`trilight login NAME` でサインインし直してください。

own-sign-in = この結果は Trilight 自身のサインインによるもので、{ $client } がサインイン済みであることは示しません。
    .remedy = { $client } で呼び出しが失敗する場合は、そちらでサインインし直してください。
    .explain = Trilight は、`trilight login` またはウィンドウで行った自身のサインインでサーバーに接続しました。クライアントのサインインはこれとは別で、Trilight が読み取ることはありません。そちらは失効していたり、別のアカウントであったりする可能性があります。Trilight のサインインは `trilight logout` で終了できます。
own-sign-in--file = この結果は Trilight 自身のサインインによるもので、{ $client } がサインイン済みであることは示しません。キーチェーンを利用できないため、トークンは本人だけが読めるファイルに保存されています。

proxy-not-launched = この結果は { $host } のリモートサーバーだけのものです。中継するプロキシは起動していません。
    .remedy = プロキシとそのサインインも確認するには、このサーバーを名前で指定して検査してください。ブラウザーが開くことがあります。
    .explain = `mcp-remote` などのプロキシは、サインインが失効しているとブラウザーを開きます。そのため Trilight は、名前で指定されたときだけプロキシを起動します。それ以外の検査では、コマンドラインにあるアドレスに同じヘッダーで直接接続します。確認できるのはリモートサーバーだけで、プロキシが起動することやサインイン済みであることは確認できません。

## trilight login and logout

help-login = リモートサーバーを検査できるよう、Trilight でサインインします
    .examples =
        trilight login tracker
        trilight login tracker --no-browser
help-login-name = サーバーの名前または ID
help-login-no-browser = 開くアドレスを表示して待機します (SSH 接続時など)
help-login-port = ブラウザーの戻り先となるループバックのポート (既定: 登録に書かれたポート、なければ空きポート)
help-login-client-id = 自分で登録したクライアント ID。シークレットは TRILIGHT_CLIENT_SECRET から読み込みます
help-login-client-metadata = クライアント ID メタデータドキュメントのアドレス
help-logout = Trilight のサインインを取り消し、削除します
    .examples = trilight logout tracker
help-logout-name = サーバーの名前または ID

login-opened = ブラウザーでサインインを完了してください。開かない場合は、次のアドレスを開いてください:
login-open = 次のアドレスをブラウザーで開いてください。別のマシンのブラウザーでは、最後に読み込めないページが表示されます。そのページのアドレスをここに貼り付けてください。
login-wrong-address = このサインインの最後のアドレスではありません。http:// で始まり、`state=` を含むアドレスを貼り付けてください。
login-done = { $name } にサインインしました。`trilight check` で検査できます。
login-kept =
    .keychain = トークンはシステムのキーチェーンに保存しました。
    .file = キーチェーンを利用できないため、トークンは { $folder } 内の、本人だけが読めるファイルに保存しました。
login-page =
    .done = Trilight のサインインが完了しました。このページは閉じてかまいません。
    .failed = Trilight はサインインできませんでした。理由はウィンドウまたはターミナルに表示されます。このページは閉じてかまいません。

login-failed--not-remote = このサーバーには、Trilight がサインインできるアドレスがありません。
    .remedy = サインインできるのはリモートサーバーだけです。ローカルのサーバーは、そのドキュメントに従ってサインインしてください。
login-failed--held = このサーバーの登録は、無効、別の登録が優先、不正、未承認のいずれかの状態です。
    .remedy = `trilight list` で状態を確認し、先に解消してください。
login-failed--has-credential = このサーバーの登録には認証情報があります。クライアントと同じく、Trilight もそれを送信します。
    .remedy = その認証情報を修正してください。サインインを使う場合は、登録から削除してください。
login-failed--insecure = このサーバーのアドレスは HTTPS ではないため、トークンが暗号化されずにネットワークを流れます。
    .remedy = https:// のアドレスを登録してください。
login-failed--unreachable = MCP サーバーとしての応答がありませんでした。
    .remedy = 検査して原因を確認してください。
login-failed--not-asked = このサーバーはサインインを要求せず、提供もしていません。
    .remedy = そのまま検査できます。
login-failed--no-registration = この認可サーバーには、Trilight を自動登録できません。
    .remedy = サービスにアプリを登録し、`trilight login NAME --client-id ID --port PORT` を実行してください。クライアント ID メタデータドキュメントに対応していれば、`--client-metadata URL` も使えます。
login-failed--bad-redirect = 登録にあるリダイレクト先がこのマシンではないため、Trilight は応答を受け取れません。
    .remedy = アプリに http://127.0.0.1:PORT/callback を追加し、`trilight login NAME --port PORT` を実行してください。
login-failed--cannot-listen = ブラウザーの戻り先となるポートを開けません。
    .remedy = 待機中の別のサインインを終了するか、`trilight login NAME --port PORT` で別のポートを指定してください。
login-failed--registration = 認可サーバーに Trilight を登録できませんでした。
    .remedy = 既知のクライアントだけを受け付けるサービスもあります。アプリを登録し、`trilight login NAME --client-id ID --port PORT` を実行してください。
login-failed--denied = サインインが拒否されました。
    .remedy = もう一度実行し、ページで求められるアクセスを許可してください。
login-failed--wrong-issuer = ブラウザーからの応答の発行者が、要求先の認可サーバーと一致しないため、使用しませんでした。
    .remedy = サーバーの運用者に連絡してください。
login-failed--exchange = 認可サーバーからトークンを取得できませんでした。
    .remedy = もう一度実行してください。クライアント ID にシークレットがある場合は、TRILIGHT_CLIENT_SECRET に設定してください。
login-failed--timed-out = サインインが 10 分以内に完了しませんでした。
    .remedy = 最初からやり直してください。
login-failed--cannot-store = サインインを保存できませんでした。
    .remedy = Trilight のデータフォルダーに書き込めるか確認してください。

logout-done =
    .revoked = { $name } からサインアウトしました。トークンは取り消し、削除しました。
    .not-offered = { $name } からサインアウトしました。トークンは削除しましたが、このサービスには取り消す手段がありません。
    .failed = { $name } からサインアウトしました。トークンは削除しましたが、取り消せませんでした。サービスの設定で Trilight を削除してください。
logout-none = Trilight は { $name } にサインインしていません。
logout-failed = サインインを削除できませんでした: { $cause }

## The window

window-sign-in = サインイン
    .waiting = ブラウザーでサインインを完了してください。
    .cancel = サインインを中止
window-sign-out = サインアウト
window-signed-in = Trilight は、このサーバーへの自身のサインインを保持しています。
    .keychain = サインインしました。トークンはシステムのキーチェーンに保存しました。
    .file = サインインしました。キーチェーンを利用できないため、トークンは本人だけが読めるファイルに保存しました。
desktop-sign-in-failed = { $cause }
desktop-no-browser = ブラウザーを開けませんでした。ターミナルで `trilight login NAME --no-browser` を実行してください。{ $cause }
