## The user's own file of recipes

config-syntax--recipes-unread = Your recipes in { $path } cannot be read, so only the built-in ones are used.
    .remedy = Make it a readable file, or remove it.
config-syntax--recipe = The recipe at line { $line } of { $path } is not used, because that line is not understood.
    .remedy = Correct the line; each recipe begins with `[[recipe]]`, and each of its calls with `[[recipe.call]]`.
config-entry-invalid--recipe-nameless = The recipe at line { $line } of { $path } is not used, because it has no name.
    .remedy = Give it a `name`.
config-entry-invalid--recipe-unrecognisable = The recipe at line { $line } of { $path } is not used, because nothing in it says which server it is for.
    .remedy = Give it `npm`, `pypi`, `images`, `programs`, `urls`, `server-names`, or at least three `tools`.
config-entry-invalid--recipe-empty-text = The recipe at line { $line } of { $path } is not used, because one of its calls has an empty text.
    .remedy = Fill in or remove the empty `tool`, `expect`, `healthy-errors` or `hollow-answers`.
config-entry-invalid--recipe-placeholder = The recipe at line { $line } of { $path } is not used, because it has an unknown placeholder.
    .remedy = A placeholder holds a flag, a variable in capitals, `folder` or `repository`, with `|` between alternatives.

## Known servers

second-copy--evicts = Not probed: a copy is running, and this server ends any other copy when it starts.
    .remedy = Close the client that uses it, then probe it again.
