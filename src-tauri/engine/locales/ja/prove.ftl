## The offer, in the terminal and the window

prove-offer = { $count } 件のサーバーを、それぞれ 1 回の読み取り専用の呼び出しで確認できます。
prove-terms = サーバーが動作するかどうかを判定できた呼び出しは保存し、以後の検査でも使います。リモートの呼び出しは利用枠を消費する場合があります。
prove-cost =
    .free = 無料
    .remote = リモート
    .browser = ブラウザーを起動
    .model = モデルを実行
prove-tally =
    .proven = 正常 { $count } 件
    .broken = 失敗 { $count } 件
    .unproven = 未確認のまま { $count } 件

## The command

help-prove = 未確認のサーバーごとに最適な呼び出しを表示し、同意の後に実行して保存します
    .examples =
        trilight prove
        trilight prove jira --yes
help-prove-yes = 同意を求めずに呼び出します
help-prove-allow = ブラウザーを起動する呼び出しも実行します。リモートの呼び出しは同意だけで実行します
help-settings-allow = すべてのサーバーに許可します。定期検査にも適用されます
help-settings-deny = `--allow` で与えた許可を取り消します
prove-column =
    .server = サーバー
    .clients = クライアント
    .call = 呼び出し
    .cost = コスト
    .description = 説明
prove-question = これらを呼び出しますか? [y/N]
prove-needs-yes = まだ呼び出していません。実行するには `--yes` を付けてもう一度実行してください。
prove-nothing = 提案できる呼び出しはありません。
prove-needs-browser = { $names } は、ブラウザーを起動する呼び出しで確認できます。実行するには `--allow browser` を付けてください。
prove-needs-choice = { $names } の呼び出しは、`trilight check NAME --call TOOL --args JSON --save` で指定してください。
prove-broken = { $names } はすでに失敗しています。原因は `trilight status` で表示できます。
expected-small-integers = 64 ビットを超える整数は正確に送信できません。ダブルクォートで囲み、文字列として指定してください。

## The window

window-prove-review = 呼び出しを確認…
window-prove-decline = 使わない
window-prove-title = 未確認のサーバーを確認
window-prove-call-for = { $name } の呼び出し
window-prove-other = 別の呼び出し…
window-prove = { $count } 件の呼び出しを実行
window-prove-with = 次の呼び出しで確認し、保存します:
window-allow-remote = すべてのサーバーで、リモートサービスへの読み取り専用の呼び出しを許可する
window-allow-browser = すべてのサーバーで、ブラウザーを起動する呼び出しを許可する
window-field-too-large = この数値は大きすぎるため、この画面からは正確に送信できません。

## Findings

no-safe-call--shallow = `{ $tool }` は応答しましたが、サーバーだけで答えられる内容のため、確認にはなりません。
    .remedy = より適した呼び出しがあれば `trilight prove` が提案します。`--call TOOL --args JSON --save` で指定することもできます。
no-safe-call--riskier = `{ $tool }` が保存時より大きな変更を行う可能性があるため、保存した呼び出しを実行しませんでした。
    .remedy = ツールの説明を確認してください。引き続き使う場合は、`--call` と `--save` でもう一度保存してください。
