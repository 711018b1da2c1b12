duration-ms = { $n } ms
duration-s = { $n } 秒
