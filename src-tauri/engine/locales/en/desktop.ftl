## The command line

desktop-help = Trilight's window and tray icon: a health dashboard for MCP servers
    .demo = Probe sample servers built into the program, in a scratch folder
    .hidden = Start in the tray, with no window

## The tray

tray-not-started = Monitoring has not been started
tray-paused = Paused · { $headline }
tray-in-client = { $problem } ({ $client })
tray-more = and { $count } more…
tray-open = Open Trilight
tray-probe-all = Probe all now
tray-pause = Pause monitoring
tray-resume = Resume monitoring
tray-snooze = Snooze notifications for 1 hour
tray-unsnooze = End the snooze
tray-quit = Quit

## The system's dialogs

desktop-pick-file = Add a config file
desktop-pick-project = Add a project folder
desktop-pick-bundle = Save the bundle
desktop-cancel = Cancel
desktop-confirm-try =
    { $name } does not mark this as read-only, so it may change or delete data, or cost money:

    { $calls }
    .title = Make this call?
    .yes = Call once
desktop-confirm-save =
    { desktop-confirm-try }

    Once it is saved, Trilight makes it on the schedule without asking.
    .title = Make this call on the schedule?
    .yes = Save

## Failures

desktop-gone = That is no longer in the config files.
desktop-changed = The server's entry has just changed. Read it again before you go on.
desktop-no-consent = Nothing is launched until you start monitoring.
desktop-no-display = There is no display to open a window on. In a terminal, use `trilight check` or `trilight watch`.
desktop-no-home = The home folder is unknown. Set HOME, or USERPROFILE on Windows.
desktop-demo-failed = The demo's scratch folder could not be made: { $cause }
desktop-open-failed = `{ $path }` could not be opened: { $cause }
desktop-save-failed = `{ $path }` could not be saved: { $cause }
desktop-login-failed = The start at login could not be changed: { $cause }
desktop-failed = Trilight met a fault of its own: { $cause }
