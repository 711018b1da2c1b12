duration-ms = { $n } ms
duration-s = { $n } s
