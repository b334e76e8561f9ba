benchdesk: 1
engines:
  - name: qlever
    kind: sparql
    description: A running QLever server, asked about the index that it has (Apache-2.0)
    family: qlever
    host: 127.0.0.1
    port: 7001
    # It would answer every repetition but the first from its cache.
    reset-url: $url?cmd=clear-cache
    auth: bearer
