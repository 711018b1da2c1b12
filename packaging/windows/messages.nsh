; The installer's own sentences. It follows Windows' display language, and the first language is the fallback.

!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese

LangString Installed ${LANG_ENGLISH} "Trilight is in the Start menu.$\n$\nTo use the command line, open a new terminal and run: trilight check"
LangString Installed ${LANG_JAPANESE} "Trilight をスタートメニューに追加しました。$\n$\nコマンドラインから使うには、新しいターミナルを開いて trilight check を実行してください。"

LangString NoWebView2 ${LANG_ENGLISH} "Trilight's window needs the Microsoft Edge WebView2 Runtime, which is not installed. The trilight command works without it.$\n$\nOpen Microsoft's download page?$\n${WEBVIEW2_PAGE}"
LangString NoWebView2 ${LANG_JAPANESE} "Trilight のウィンドウの表示には Microsoft Edge WebView2 ランタイムが必要ですが、インストールされていません。trilight コマンドはこのまま使えます。$\n$\nMicrosoft のダウンロードページを開きますか？$\n${WEBVIEW2_PAGE}"

LangString StillRunning ${LANG_ENGLISH} "Trilight is running. Quit it from its tray icon, close any client that uses trilight wrap, and choose Retry."
LangString StillRunning ${LANG_JAPANESE} "Trilight が実行中です。トレイアイコンから終了し、trilight wrap を使っているクライアントも閉じてから、[再試行] を選んでください。"

LangString PathUnchanged ${LANG_ENGLISH} "Your PATH could not be changed. Edit its entry for this folder in the environment variables of your account:$\n$INSTDIR"
LangString PathUnchanged ${LANG_JAPANESE} "PATH を変更できませんでした。ユーザー環境変数の Path で、次のフォルダーの項目を編集してください。$\n$INSTDIR"

LangString DataStays ${LANG_ENGLISH} "Trilight will be removed. Your history and settings stay in $LOCALAPPDATA\Trilight."
LangString DataStays ${LANG_JAPANESE} "Trilight をアンインストールします。履歴と設定は $LOCALAPPDATA\Trilight に残ります。"

LangString StandInsStay ${LANG_ENGLISH} "These servers need a stand-in that Trilight made for them:$\n$\n$0$\nIt stays in $1\stand-ins and goes on working, but they fail again if you delete that folder. To take it out of their entries first, cancel and run: trilight undo"
LangString StandInsStay ${LANG_JAPANESE} "次のサーバーは、Trilight が作成した代理プログラムを使用しています。$\n$\n$0$\n代理プログラムは $1\stand-ins に残り、引き続き動作します。このフォルダーを削除すると、サーバーは再び失敗します。先に登録を元に戻すには、キャンセルして trilight undo を実行してください。"
