## The user's own file of recipes

config-syntax--recipes-unread = { $path } のレシピを読み込めないため、組み込みのレシピだけを使用します。
    .remedy = 読み取り可能なファイルにするか、削除してください。
config-syntax--recipe = { $path } の { $line } 行目を解釈できないため、このレシピは使用されません。
    .remedy = この行を修正してください。レシピは `[[recipe]]` で、呼び出しは `[[recipe.call]]` で始めます。
config-entry-invalid--recipe-nameless = { $path } の { $line } 行目のレシピは、名前がないため使用されません。
    .remedy = `name` を指定してください。
config-entry-invalid--recipe-unrecognisable = { $path } の { $line } 行目のレシピは、対象のサーバーを特定できないため使用されません。
    .remedy = `npm`、`pypi`、`images`、`programs`、`urls`、`server-names` のいずれか、または 3 つ以上の `tools` を指定してください。
config-entry-invalid--recipe-empty-text = { $path } の { $line } 行目のレシピは、呼び出しに空の文字列があるため使用されません。
    .remedy = 空の `tool`、`expect`、`healthy-errors`、`hollow-answers` に値を入れるか、削除してください。
config-entry-invalid--recipe-placeholder = { $path } の { $line } 行目のレシピは、不明なプレースホルダーがあるため使用されません。
    .remedy = プレースホルダーには、フラグ、大文字の環境変数名、`folder`、`repository` を `|` で区切って指定します。

## Known servers

second-copy--evicts = このサーバーは起動時に実行中の同じサーバーを終了させるため、検査していません。
    .remedy = 使用中のクライアントを終了してから、もう一度検査してください。
