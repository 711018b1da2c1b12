## Reaching a server over HTTP

stage-name-lookup = Name look-up
stage-connection = Connection
stage-tls = TLS
stage-http-status = HTTP status
stage-handshake = Handshake

connection-refused = The server does not accept connections.
    .remedy = Start the server, and check the host and port in its URL.
    .explain = No connection could be made to the server's URL, so nothing of MCP was tried. The server or the application that hosts it may not be running, or the host, the port or a proxy may be wrong. Start the server and check its URL.
connection-refused--nobody = Nothing is listening at `{ $address }`.
    .remedy = Start the server or the application that hosts it, or correct the port in the URL.
connection-refused--other-family = Nothing is listening at `{ $address }`, but something is at `{ $listening }`: IPv4 and IPv6 are mixed up.
    .remedy = Put `{ $listening }` in the URL, or have the server listen on both.
connection-refused--lookup = The name `{ $host }` cannot be looked up.
    .remedy = Check its spelling, and that you are online and on the VPN if it needs one.
connection-refused--unreachable = `{ $address }` cannot be reached.
    .remedy = Check the network, the VPN and any firewall on the way.
connection-refused--proxy = The request does not get through the proxy `{ $proxy }`.
    .remedy = Check the proxy's address and password in `HTTPS_PROXY` or `HTTP_PROXY`, or add the server's host to `NO_PROXY`.
connection-refused--not-tls = The URL begins with `https`, but the port does not speak TLS.
    .remedy = Use `http` in the URL, or the port on which the server has TLS.
connection-refused--handshake = The server breaks off the TLS handshake.
    .remedy = Check that it offers TLS 1.2 or later for this host name, and wants no client certificate.
tls-untrusted--server-unknown-issuer = The server's certificate comes from an issuer that this machine does not trust.
    .remedy = Add the issuer, or your proxy's root certificate, to the system's trust store, or name its file in `NODE_EXTRA_CA_CERTS`.
tls-untrusted--server-expired = The server's certificate has expired, or is not valid yet.
    .remedy = Renew the certificate, and check this machine's clock.
tls-untrusted--server-wrong-name = The server's certificate is for another host name.
    .remedy = Use a name that the certificate lists in the URL, or issue one for this name.
config-entry-invalid--unusable-url = The URL is not a valid `http` or `https` address.
    .remedy = Write it in full, such as `http://127.0.0.1:3000/mcp`, and set any variable that it uses.
config-entry-invalid--unusable-header = The header `{ $name }` has a character that HTTP does not allow.
    .remedy = Remove line breaks from its value, and spaces and colons from its name.
exited--header-helper = The command that prints this server's headers failed.
    .remedy = Run the `headersHelper` command in a terminal: it must print a JSON object of strings within 10 s.
http-error = The server refuses the request.
    .remedy = Read the server's log for the reason, and check the URL and the headers.
    .explain = The server, or a gateway in front of it, was reached but answered with an HTTP error or dropped the connection. The evidence shows the status and the start of the answer. The server's own log usually has the reason.
http-error--server = The server answers with HTTP { $status }.
    .remedy = Read the server's log. If it stands behind a gateway, check that it is running.
http-error--host = The server refuses this request's `Host` or `Origin`.
    .remedy = Reach it by a name that it allows, often `localhost`, or add this one to its allowed hosts and origins.
http-error--forbidden = The server forbids access, and offers no way to sign in.
    .remedy = Add the key that it expects to the entry's headers, or check its rules on addresses.
http-error--session = The server does not know the session that it has just opened.
    .remedy = If it runs as several copies, route a session to one of them or make it stateless. Otherwise check whether it keeps restarting.
http-error--rate-limit = The server is reachable, but is turning away requests for now.
    .remedy = Probe it again later, or less often.
http-error--dropped = The connection ends without an answer.
    .remedy = Check whether the URL needs `https` or another port, and read the server's log for a crash.
wrong-transport = The server speaks another transport than its entry names.
    .remedy = Change the entry's type to the one in the server's documentation.
    .explain = MCP has two HTTP transports: Streamable HTTP, and the older HTTP+SSE. The server works on one, and the client will try only the other. Change the entry's type, or use the server's URL for the other transport.
wrong-transport--speaks-sse = The server speaks the older HTTP+SSE, but { $client } will try only Streamable HTTP.
    .remedy = Use the server's Streamable HTTP URL, often `/mcp`, or register it as `sse` in a client that has that type.
wrong-transport--speaks-http = The server speaks Streamable HTTP, but it is registered as HTTP+SSE.
    .remedy = Change the entry's type from `sse` to { $client }'s name for Streamable HTTP, most often `http`.
wrong-transport--unsupported = Trilight cannot connect through `{ $scheme }`, so this server is not checked.
    .remedy = Check it in { $client }, or give it an `http` address that needs no SOCKS proxy.
not-mcp = What answers there is not an MCP server.
    .remedy = Check the URL or the command against the server's documentation.
    .explain = Something answered, but not in MCP: a web page, a redirect, a missing path or other JSON. Most often the URL lacks its path, or a proxy's sign-in page stands in the way. Check the URL against the server's documentation.
not-mcp--page = The URL gives a web page, not an MCP endpoint.
    .remedy = Open it in a browser: if a proxy wants you to sign in, do so. Otherwise correct the path, which is often `/mcp`.
not-mcp--content-type = The answer is neither JSON nor an event stream.
    .remedy = Check the URL's path. If it is right, the server must answer each request as `application/json` or `text/event-stream`.
not-mcp--path = A web server answers, but has no MCP endpoint at this path.
    .remedy = Correct the URL's path. Most servers use `/mcp`, and older ones `/sse`.
not-mcp--redirect = The URL redirects to `{ $target }`, and the request does not survive it.
    .remedy = Register the final address itself, minding `https` and a trailing slash. A redirect can lose the message or the credentials.
not-mcp--private-redirect = The URL redirects into a private network, to `{ $host }`, where Trilight does not follow.
    .remedy = If you trust that address, register it directly.
not-mcp--foreign-endpoint = The server wants its messages sent to another origin, `{ $origin }`, which clients refuse.
    .remedy = Use that origin in the URL, or correct the server's public address.
not-mcp--malformed = The answer to the handshake is not valid MCP.
    .remedy = Check that the URL or the command is the server's MCP entry point. If it is, report this to its author.

## Sign-in

sign-in-required = The server is reachable, and requires sign-in.
    .remedy = To probe further, sign Trilight in with `trilight login NAME`. The client signs in by itself.
    .explain = The server answered, and asked for a credential that its entry does not hold. This is no outage: the client may be signed in, and Trilight never reads a client's tokens. It checks the sign-in documents, and names anything that would stop a client. With a sign-in of its own, it probes all three layers.
sign-in-required--no-metadata = The server is reachable and wants a credential, but does not say how to sign in.
    .remedy = If it takes an API key, add that to the entry's headers. For OAuth, it must publish its metadata.
sign-in-required--resource-mismatch = Sign-in is required, but the server's metadata names another address, so clients will refuse it.
    .remedy = Register the address that the metadata names, or correct `resource` on the server.
sign-in-required--no-issuer = Sign-in is required, but the server names no authorization server.
    .remedy = Its operator must list one in `authorization_servers`.
sign-in-required--no-issuer-metadata = Sign-in is required, but the authorization server's metadata cannot be read.
    .remedy = Check that the authorization server is running, and publishes its `.well-known` document.
sign-in-required--issuer-mismatch = Sign-in is required, but the authorization server gives itself another name, so clients will refuse it.
    .remedy = Its operator must make `issuer` the same as the entry in `authorization_servers`.
sign-in-required--bad-endpoint = Sign-in is required, but one of its endpoints is missing or is not HTTPS.
    .remedy = The authorization server's operator must correct its metadata.
sign-in-required--no-pkce = Sign-in is required, but the authorization server does not offer PKCE, so clients will refuse it.
    .remedy = Its operator must list `S256` in `code_challenge_methods_supported`.
sign-in-required--no-registration = Sign-in is required, and a client cannot register itself for it.
    .remedy = Get a client ID from the service and add it to the entry, or put a token in its headers.
sign-in-required--private-address = The server is reachable and requires sign-in, at a private address that Trilight does not check.
    .remedy = Sign in from the client, if you trust that address.
credential-rejected = The server rejects the credential in its entry.
    .remedy = Replace the token or key with a current one, and check that any variable in it is set.
    .explain = The entry holds a token or key, in a header or in the URL, and the server refuses it. It may have expired, lack a scope, or come from a variable that is not set. Issue a new one and put it in the entry.
credential-rejected--scope = The token in the entry lacks a scope that the server needs.
    .remedy = Issue a token with the scopes in the server's documentation.

## The protocol

protocol-mismatch = The server and the client have no form of the protocol in common.
    .remedy = Update the older of the two.
    .explain = The server runs, but in a revision of MCP or with a framing that this client does not speak. It may work in another client. Update the older of the two, or use a version of the server that has the client's revision.
protocol-mismatch--revisions = The server speaks only MCP { $revisions }, which { $client } does not use.
    .remedy = Use a version of the server that accepts { $asked }, or a client that speaks { $revisions }.
protocol-mismatch--assumed = The server speaks only MCP { $revisions }, and { $client } is assumed to ask for { $asked }.
    .remedy = If { $client } cannot connect, use a version of the server that accepts { $asked }.
protocol-mismatch--refused = The server's reply has a shape that { $client } refuses.
    .remedy = Update the server, or report this to its author.
protocol-mismatch--maybe-refused = The server's reply breaks the protocol in a way that many clients refuse, and { $client } may.
    .remedy = If the server does not work there, update it, or report this to its author.
protocol-mismatch--framing = The server frames its messages with `Content-Length`, but { $client } uses one JSON message a line.
    .remedy = Update the server, or turn on its newline-delimited mode.
protocol-mismatch--malformed = The answer to the call is not valid MCP, so { $client } cannot read it.
    .remedy = Update the server, or report this to its author.
limit-exceeded = There is more to read than Trilight takes.
    .remedy = Look for a loop or for debugging output in whatever produces it.
    .explain = A message, a tool list or a file is far larger than any in real use, or never ends. Trilight stopped reading to protect its memory, and a client would fare no better. Look for a loop or for debugging output.
limit-exceeded--message = The server sent a message over { $mib } MiB, or with too many values to read.
    .remedy = Check what it writes to stdout or to the stream. For a call, choose one with a smaller answer.
limit-exceeded--tools = The tool list is over { $count } tools or { $mib } MiB, or has too many values to read.
    .remedy = Have the server offer fewer tools.
limit-exceeded--pages = The tool list's pages never end.
    .remedy = The server must leave out `nextCursor` on its last page. Update it, or report this to its author.
limit-exceeded--flood = The server floods the connection with output that answers nothing.
    .remedy = Turn down its logging, or send the log to stderr.

## The tool list

no-tools = The server connects, but offers no tools.
    .remedy = Check its settings and credentials: many servers hide the tools that they are not set up for.
    .explain = The handshake works, so a client shows the server as connected, but it has no tools, resources or prompts. Many servers hide their tools when a setting or a credential is missing. Read its stderr and check its entry.
no-tools--blocked = All of the server's tools are blocked in { $client }.
    .remedy = Allow the tools that you need, or switch the server off.
no-tools--none-allowed = The entry allows only tools that the server does not have, so { $client } offers none.
    .remedy = Correct the names in the entry's list of allowed tools. The server may have renamed them.
no-tools--undeclared = The server has tools but does not declare them in its handshake, so { $client } never asks for them.
    .remedy = The server must put `tools` in its capabilities. Update it, or report this to its author.
no-safe-call--resources-only = The server offers only resources or prompts, so there is no tool to call.
    .remedy = Nothing needs mending. To prove it, open one of them in { $client }.
tools-error = The server connects, but cannot list its tools.
    .remedy = Read its error, and check its settings.
    .explain = The handshake works, but the request for the tool list gives an error or no usable answer. Most clients still show the server as connected, with no tools. The evidence and the server's stderr show why.
tools-error--malformed = The tool list is not valid MCP, so { $client } cannot read it.
    .remedy = Update the server, or report this to its author.
stdout-noise = The server writes text that is not MCP to stdout.
    .remedy = Send its banner and its log to stderr.
    .explain = A stdio server's stdout is for protocol messages alone. Most clients skip a stray line, but some disconnect, and text without a line break spoils the reply that follows it. Send banners and logs to stderr, those of a launcher script too.
stdout-noise--glued = Text on stdout runs into the server's reply without a line break, so { $client } loses the reply and times out.
invalid-tool = A tool's entry breaks the protocol's rules.
    .remedy = Update the server, or report the line shown to its author.
    .explain = A tool's name or schema is not what MCP or a model's API accepts. Some clients drop that tool, and others the whole list, while still showing the server as connected. The evidence names the tool and the place, for the server's author.
invalid-tool--schema =
    { $count ->
        [one] One tool has an invalid definition, which { $client } or its model may refuse.
       *[other] { $count } tools have an invalid definition, which { $client } or its model may refuse.
    }
invalid-tool--dropped =
    { $count ->
        [one] { $client } will drop one tool with an invalid definition.
       *[other] { $client } will drop { $count } tools with an invalid definition.
    }
invalid-tool--all-dropped = Every tool has an invalid definition, so { $client } will be left with none.
invalid-tool--drops-list =
    { $count ->
        [one] One tool has an invalid definition, so { $client } will drop the whole list.
       *[other] { $count } tools have an invalid definition, so { $client } will drop the whole list.
    }
invalid-tool--name =
    { $count ->
        [one] One tool's name is not made of letters, digits, `_`, `-` and `.` alone, which a model may refuse.
       *[other] { $count } tools' names are not made of letters, digits, `_`, `-` and `.` alone, which a model may refuse.
    }
invalid-tool--duplicate =
    { $count ->
        [one] One tool repeats another's name, so one of each pair cannot be called.
       *[other] { $count } tools repeat another's name, so one of each pair cannot be called.
    }
invalid-tool--undeclared = The server has tools but does not declare them in its handshake, so { $client } may never ask for them.
    .remedy = The server must put `tools` in its capabilities. Update it, or report this to its author.
tool-name-too-long = A tool's name is too long.
    .remedy = Give the server a shorter name in the config, or have its author shorten the tool's.
    .explain = Clients put the server's name before each tool's, and a model's API limits the length of the whole. A name over it is dropped, or makes every request to the model fail. A shorter server name in the config leaves more room.
tool-name-too-long--no-room = The server's own name is so long that no tool's name fits after it in { $client }.
tool-name-too-long--length =
    { $count ->
        [one] One tool's name is over the { $longest } characters that fit in { $client }.
       *[other] { $count } tools' names are over the { $longest } characters that fit in { $client }.
    }
too-many-tools = The server has more tools than the client takes.
    .remedy = Turn off the tools that you do not need, in the server's settings or in the client.
    .explain = Some clients cap the number of tools, and leave out the rest or refuse the list. This server alone is over its client's cap. Turn off the tools that you do not need.
too-many-tools--count = The server has { $count } tools, and { $client } takes { $most }.
too-many-tools--first-page = The server lists its tools in pages, and { $client } reads only the first, which holds { $count }.
    .remedy = Set the server to list all of its tools at once, or turn off those that you do not need.

## The call

call-error--needs-input = The tool asks for input from a person or a model, which a probe cannot give.
    .remedy = Choose a call that needs no confirmation.
output-schema-mismatch = The tool's answer does not match its own output schema, so strict clients reject it.
    .remedy = Update the server, or report this to its author.
    .explain = A tool that declares an output schema must answer with structured content that conforms to it. This one does not, and clients built on the official SDKs turn its answer into an error. Only the server's author can mend it.
output-schema-mismatch--absent = `{ $tool }` declares an output schema but returns no structured content, so strict clients reject its answer.
