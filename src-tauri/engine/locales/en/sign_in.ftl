## Findings

sign-in-required--lapsed = The server is reachable, but Trilight's sign-in to it has lapsed.
    .remedy = Sign in again with `trilight login NAME`.
sign-in-required--refused = The server is reachable, but refuses Trilight's sign-in.
    .remedy = Sign in again with `trilight login NAME`, with an account that may use this server.
sign-in-required--needs-scope = The server asks for a scope that Trilight's sign-in does not have.
    .remedy = Sign in again with `trilight login NAME`, which now asks for that scope too.
sign-in-required--refresh-failed = The server is reachable, but Trilight could not refresh its sign-in.
    .remedy = The next probe tries again. If it goes on, sign in again with `trilight login NAME`.
sign-in-required--unreadable = The server is reachable, but Trilight cannot read its stored sign-in.
    .remedy = Unlock the system's keychain, or sign in again with `trilight login NAME`.

own-sign-in = These lights rest on Trilight's own sign-in, and do not show that { $client } is signed in.
    .remedy = If calls fail in { $client }, sign in again there.
    .explain = Trilight reached the server with a sign-in of its own, made by `trilight login` or in the window. The client has another sign-in, which Trilight never reads, and which can lapse or belong to another account. `trilight logout` ends Trilight's.
own-sign-in--file = These lights rest on Trilight's own sign-in, and do not show that { $client } is signed in. With no keychain to use, its tokens are in a file that only you can read.

proxy-not-launched = These lights are for the remote server at { $host } alone. The proxy that leads to it was not launched.
    .remedy = To prove the proxy and its sign-in too, probe this server by name. That may open a browser.
    .explain = A proxy such as `mcp-remote` opens a browser when its sign-in has lapsed, so Trilight launches it only when you name it. Other probes go straight to the address on its command line, with its headers. They prove the remote server, and neither that the proxy starts nor that it is signed in.

## trilight login and logout

help-login = Sign Trilight in to a remote server, so that it can be probed
    .examples =
        trilight login tracker
        trilight login tracker --no-browser
help-login-name = The server's name or id
help-login-no-browser = Print the address to open and wait, as over SSH
help-login-port = The loopback port that the browser returns to (default: the entry's, or any free one)
help-login-client-id = A client ID that you registered; its secret is read from TRILIGHT_CLIENT_SECRET
help-login-client-metadata = The address of a client ID metadata document
help-logout = Revoke and forget Trilight's sign-in to a server
    .examples = trilight logout tracker
help-logout-name = The server's name or id

login-opened = Finish signing in in your browser. If none has opened, open this address:
login-open = Open this address in a browser. If that browser is on another machine, it ends on a page that cannot be loaded: paste that page's address here.
login-wrong-address = That is not the address at which this sign-in ends. It begins with http:// and holds `state=`.
login-done = Signed in to { $name }. `trilight check` can now probe it.
login-kept =
    .keychain = The tokens are in the system's keychain.
    .file = There is no keychain to use, so the tokens are in a file in { $folder } that only you can read.
login-page =
    .done = Trilight is signed in. You can close this page.
    .failed = Trilight could not sign in, and says why in its window or terminal. You can close this page.

login-failed--not-remote = This server has no address that Trilight could sign in to.
    .remedy = Only a remote server has one. Sign in to a local server as its own documentation says.
login-failed--held = This server's entry is disabled, shadowed, invalid or not yet approved.
    .remedy = `trilight list` says which. Settle that first.
login-failed--has-credential = This server's entry holds a credential, which its client sends and so Trilight does too.
    .remedy = Correct that credential, or take it out of the entry to sign in instead.
login-failed--insecure = This server's address is not HTTPS, so a token would cross the network unencrypted.
    .remedy = Register its https:// address.
login-failed--unreachable = The server did not answer as an MCP server does.
    .remedy = Probe it to see the cause.
login-failed--not-asked = The server asks for no sign-in, and offers none.
    .remedy = It can be probed as it is.
login-failed--no-registration = The authorization server does not let Trilight register itself.
    .remedy = Register an app with the service, then run `trilight login NAME --client-id ID --port PORT`. If it reads client ID metadata documents, `--client-metadata URL` will do.
login-failed--bad-redirect = The entry's redirect address is not on this machine, so Trilight cannot receive the answer.
    .remedy = Allow http://127.0.0.1:PORT/callback for the app, then run `trilight login NAME --port PORT`.
login-failed--cannot-listen = Trilight cannot open the port that the browser returns to.
    .remedy = End any other sign-in that is waiting, or choose another port with `trilight login NAME --port PORT`.
login-failed--registration = The authorization server did not register Trilight.
    .remedy = Some services admit only the clients that they know. Register an app there, then run `trilight login NAME --client-id ID --port PORT`.
login-failed--denied = The sign-in was declined.
    .remedy = Try again, and allow the access that the page asks for.
login-failed--wrong-issuer = The browser's answer does not name the authorization server that was asked, so Trilight did not use it.
    .remedy = Tell the server's operator.
login-failed--exchange = The authorization server gave no token for the sign-in.
    .remedy = Try again. If the client ID has a secret, put it in TRILIGHT_CLIENT_SECRET.
login-failed--timed-out = The sign-in was not finished within ten minutes.
    .remedy = Start it again.
login-failed--cannot-store = The sign-in could not be stored.
    .remedy = Check that Trilight's data folder can be written.

logout-done =
    .revoked = Signed out of { $name }. The tokens are revoked and forgotten.
    .not-offered = Signed out of { $name }. The tokens are forgotten, but the service offers no way to revoke them.
    .failed = Signed out of { $name }. The tokens are forgotten, but could not be revoked: remove Trilight in the service's settings.
logout-none = Trilight is not signed in to { $name }.
logout-failed = The sign-in could not be removed: { $cause }

## The window

window-sign-in = Sign in
    .waiting = Finish signing in in your browser.
    .cancel = Cancel sign-in
window-sign-out = Sign out
window-signed-in = Trilight holds a sign-in of its own for this server.
    .keychain = Signed in. The tokens are in the system's keychain.
    .file = Signed in. There is no keychain to use, so the tokens are in a file that only you can read.
desktop-sign-in-failed = { $cause }
desktop-no-browser = No browser could be opened. Run `trilight login NAME --no-browser` in a terminal. { $cause }
