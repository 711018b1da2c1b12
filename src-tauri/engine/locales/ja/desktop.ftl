## The command line

desktop-help = Trilight のウィンドウとトレイアイコン (MCP サーバーのヘルスダッシュボード)
    .demo = 組み込みのサンプルサーバーを一時フォルダーで検査する
    .hidden = ウィンドウを開かずにトレイで起動する

## The tray

tray-not-started = 監視は開始されていません
tray-paused = 一時停止中 · { $headline }
tray-in-client = { $problem } ({ $client })
tray-more = ほか { $count } 件…
tray-open = Trilight を開く
tray-probe-all = 今すぐすべて検査
tray-pause = 監視を一時停止
tray-resume = 監視を再開
tray-snooze = 1 時間通知しない
tray-unsnooze = 通知を再開
tray-quit = 終了

## The system's dialogs

desktop-pick-file = 設定ファイルを追加
desktop-pick-project = プロジェクトフォルダーを追加
desktop-pick-bundle = 診断バンドルを保存
desktop-cancel = キャンセル
desktop-confirm-try =
    次の呼び出しは { $name } で読み取り専用とされていません。データの変更や削除、課金が発生する可能性があります。

    { $calls }
    .title = この呼び出しを実行しますか?
    .yes = 1 回実行
desktop-confirm-save =
    { desktop-confirm-try }

    保存すると、定期検査で確認なしに実行されます。
    .title = この呼び出しを定期的に実行しますか?
    .yes = 保存

## Failures

desktop-gone = 対象は設定ファイルから削除されています。
desktop-changed = サーバーの登録が変更されました。もう一度確認してください。
desktop-no-consent = 監視を開始するまで、サーバーは起動しません。
desktop-no-display = ウィンドウを表示できるディスプレイがありません。ターミナルでは `trilight check` または `trilight watch` を使用してください。
desktop-no-home = ホームフォルダーが分かりません。HOME (Windows では USERPROFILE) を設定してください。
desktop-demo-failed = デモ用の一時フォルダーを作成できません: { $cause }
desktop-open-failed = `{ $path }` を開けません: { $cause }
desktop-save-failed = `{ $path }` を保存できません: { $cause }
desktop-login-failed = ログイン時の起動設定を変更できません: { $cause }
desktop-failed = Trilight の内部でエラーが発生しました: { $cause }
