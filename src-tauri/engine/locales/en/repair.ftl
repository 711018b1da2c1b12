## The guard's findings

reverted = This entry is again what it was before its last change.
    .remedy = If you did not change it back, look for a tool that rewrites this file.
    .explain = An entry returned to an earlier state, and not through `trilight undo`. Installers, sync tools and clients that were open during an edit often write their own copy back. Trilight never fights the other writer: find it, stop it, and then repair again.
reverted--repair = Something has undone Trilight's repair of this entry.
    .remedy = Find what rewrites this file, such as an installer, a sync tool or a client left open, and then repair again.
reverted--direct-launch = Something has rewritten this direct launch back to one that fetches its package at start.
    .remedy = Find what rewrites this file, such as an installer or a sync tool, and then repair again.
reverted--repeatedly = Something keeps putting this entry back: { $count } times in 30 days.
    .remedy = Repairing it again will not last. Turn off the tool that manages this file, or make the change in that tool.
reverted--file = A fault that Trilight repaired in this file has come back.
    .remedy = Check the editor or the script that saves this file, and then repair again.
reverted--file-repeatedly = A fault that Trilight has repaired { $count } times in this file has come back.
    .remedy = Repairing it again will not last. Change the editor or the script that saves this file.
secret-blanked = `{ $name }` had a value, and is now empty or gone.
    .remedy = Put the value back, and look for a tool that rewrote this entry. Trilight keeps no copy of it in its history.
    .explain = A credential that had a value at an earlier check is empty or missing now. Tools that register a server again from a template often drop its keys. Enter the value again, since Trilight's history holds only its length and a keyed digest.
secret-blanked--repeatedly = `{ $name }` has been emptied { $count } times in 30 days.
    .remedy = Entering it again will not last. Turn off the tool that rewrites this entry, or give the value to that tool.

## A registration's history

change-first = First seen
change-by-other = Changed outside Trilight
change-by-repair = Repaired by Trilight, and read back
change-by-undo = Repair undone
change-reverted = Put back by something other than Trilight
change-since-it-worked = What changed since it last worked
value-length =
    { $length ->
        [0] empty
        [1] 1 character
       *[other] { $length } characters
    }
value-placeholder = a placeholder that the client fills in
approval-changes = What changed since it was approved
approval-values = What the entry sets
value-another = { $value } (another value)

## Repairs

repair-absolute-path = Use the absolute path `{ $path }`.
    .name = absolute path
repair-add-to-path = Add `{ $folder }`, which holds `{ $program }`, to this server's PATH.
    .name = folder added to PATH
repair-direct-launch = Install `{ $package }` ({ $version }) once and start it directly, without `{ $runner }`.
    .name = direct launch
    .caution = This downloads the package into `{ $folder }` and runs its install scripts. It then stays at that version until you ask for an update, which `trilight fix NAME --update` does.
repair-update = Update `{ $package }` to { $version }.
    .name = package update
    .caution = This downloads the package into `{ $folder }` and runs its install scripts. The old version is kept, for undo.
repair-raise-limit = Let { $client } wait { $seconds } s for a start, by setting `{ $key }`.
    .name = longer start-up limit
    .caution = This limit holds for all of { $client }'s servers.
repair-cmd-wrapper = Start the command through `cmd /c`.
    .name = start through cmd
repair-stand-in = Give this server a real `{ $program }.exe` to find, at the end of its PATH. It is a copy of Trilight in `{ $folder }` that starts the installed `{ $program }`, so the server keeps its own tools.
    .name = stand-in for a .cmd file
caution-frozen-path = This client cannot refer to its own PATH, so the entry gets a copy of today's. It will not see a folder that you add later.
caution-through-cmd = `{ $program }` can be started only through cmd.exe, so an argument that holds a line break or any of `" % ! ^ & | < >` will be refused.
repair-wrap-beside = Register `trilight wrap` for `{ $program }` beside this server, as `{ $name }`.
    .name = built-in wrapper
    .caution = Its tools differ from this server's: one gives the version, and one runs `{ $program }` with any arguments. This server stays as it is, and its keys are not copied.
repair-split-command = Split the command line into the command and its arguments.
    .name = command line split
repair-expand-path = Write `{ $folder }` in place of `{ $text }`.
    .name = path written out
repair-trust-folder = Set `GEMINI_CLI_TRUST_WORKSPACE=true` for this server.
    .name = folder trust for Gemini CLI
    .caution = Gemini CLI will then trust every folder that this server runs it in. It will load that folder's settings and `.env`, and start its hooks and MCP servers, without asking.
repair-plain-utf8 = Save the file as UTF-8 with no byte order mark (BOM).
    .name = plain UTF-8
repair-trailing-comma = Remove each comma before a closing bracket.
    .name = trailing commas removed
repair-root-key = Put the servers under `{ $expected }`.
    .name = root key
repair-add-type = Add `"type": "{ $type }"` to `{ $name }`.
    .name = type added
repair-move-setting = Move `{ $old }` to `{ $new }`.
    .name = settings moved
    .caution = Gemini CLI has been ignoring these settings. They take effect once they are moved.

caution-project = This is a project's file, and the repair puts a path of this machine in it. It will not work for others, so keep it out of your commits.
caution-link = The file is a link. The link stays, and `{ $target }` is changed.
caution-snippet-secret = Where the snippet says `[secret:…]`, keep your own value.

obstacle-managed = An administrator manages this file, so Trilight never edits it. Ask them for this change.
obstacle-plugin = This file belongs to a plugin, whose next update would overwrite it, so Trilight never edits it. Ask the plugin's author for this change.
obstacle-unapproved = A repair is tried before it is written, and this project's server is not approved. Approve `{ $name }` first.
obstacle-format = Trilight cannot edit this file without changing other parts of it. Make the change by hand.
obstacle-syntax = The file has another syntax error, which Trilight will not guess at. Mend it by hand.
obstacle-read-only = The file is read-only. Make the change where the file comes from.
obstacle-hard-linked = The file has hard links, which a safe write would break. Make the change by hand.
obstacle-merged = The value to change comes from another file, which the client merges with this one. Make the change there.
obstacle-breaks-another = { $client } reads this file too, and would lose `{ $name }`. Give each client a file of its own.
obstacle-other-form = { $client } would still refuse these entries under the right key. Rewrite them in its own form.
obstacle-secret = The change would lose the value of `{ $name }`, so Trilight will not make it.
obstacle-data-setting = This server saves its data beside its own code, so another copy would start without it. Move its file to a lasting folder, set `{ $setting }` to the file's full path, and try again.
obstacle-data-file = This server has saved { $file }, and would no longer find it after the change. Move that data to a lasting folder and point the server at it, then try again.
obstacle-cmd-syntax = An argument holds a character that cmd.exe would take for its own syntax. Start the script with `node` instead.
obstacle-registry = The package's version could not be looked up: { $cause }

diff-line = line { $line }
encoding-utf8 = (saved as UTF-8)
encoding-utf8-bom = (saved as UTF-8 with a BOM)
encoding-utf16 = (saved as UTF-16)

applied-probed = Probed the repaired entry, and wrote `{ $file }`.
applied-unprobed = Wrote `{ $file }`. No server was launched.
applied-no-help = The repair did not help, so the file was left as it was.
applied-stale = The file has changed since the diff was made, so nothing was written. Review the repair again.
applied-not-installed = The package could not be installed, so the file was left as it was: { $cause }
applied-unwritten = The file was left as it was: { $cause }
applied-overwritten = The repair was written, but another program changed the entry at once. Close the client, and repair again.
applied-timing = Handshake: { $before } before, { $after } after.
applied-restart = Restart { $client } for this to take effect.

read-back-server = Server
read-back-command = Command
read-back-args = Arguments
read-back-url = URL
read-back-limit = Start-up limit

undo-title = Take back the last repair ({ $repair }).
undo-done = Took back the repair of `{ $file }` ({ $repair }).
undo-nothing = There is no repair to take back.
undo-edited = `{ $key }` in `{ $file }` has been edited since the repair, so nothing was changed. The file as it was before the repair is `{ $backup }`.
undo-unreadable = The repair cannot be told apart from later edits of `{ $file }`, so nothing was changed. The file as it was before the repair is `{ $backup }`.
undo-gone = `{ $file }` no longer exists. The file as it was before the repair is `{ $backup }`.
undo-raced = Another program wrote `{ $file }` just now, so nothing was changed. Try again.

## The fix command

fix-question = Apply this repair? [y/N]
fix-trying = Trying the repair…
fix-read-back = Read back from the file:
fix-needs-yes = Nothing was written. To apply the repairs, run this again with `--yes`.
fix-needs-another-yes = The last repair widens a permission and came to light only now, so it was not written. To apply it, run this again.
fix-nothing = There is nothing to repair.
fix-no-update = There is no newer version of a package that Trilight installed.
fix-by-hand = Trilight has no repair for this:
fix-by-name = There is an optional repair for `{ $name }`. To see it, run `trilight fix` with that name.
help-fix-id = Only the repair with this id, which an earlier run showed
failure-unknown-repair = no repair has the id { $id }. An id changes with its file; run `trilight fix` again for the present ones
fix-undo-hint = `trilight undo` takes the last repair back.

help-fix = Show repairs for what a probe finds, and apply them after a yes
    .examples =
        trilight fix
        trilight fix github --yes
        trilight fix github --update
help-fix-names = Only these servers. Naming one also offers its optional repairs
help-fix-yes = Apply the repairs without asking
help-fix-only = Only repairs of this kind; repeatable
help-fix-update = Look for a newer version of the packages that Trilight installed
help-undo = Take the last repair back, and keep later edits
    .examples =
        trilight undo
        trilight undo github --dry-run
help-undo-dry-run = Show the change, and write nothing
help-undo-name = Take back this server's last repair
