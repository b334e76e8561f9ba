benchdesk: 1
engines:
  - name: virtuoso
    kind: sparql
    description: Virtuoso Open Source, a SPARQL store on disk, with inference off (GPL)
    family: virtuoso
    command: [virtuoso-t, +foreground, +configfile, $config]
    loopback: true
    path: /sparql-auth
    store-url: sparql-graph-crud-auth
    # Its default graph is the union of all, its own system graphs included.
    graph: urn:benchdesk:data
    inference-prefix: DEFINE input:inference "benchdesk"
    inference-setup: SELECT (sql:rdfs_rule_set("benchdesk", "$graph") AS ?done) {}
    user: dba
    auth: digest
    config: |
      [Database]
      DatabaseFile = virtuoso.db
      [Parameters]
      ServerPort = 127.0.0.1:$port2
      DisableUnixSocket = 1
      CheckpointInterval = 0
      NumberOfBuffers = 85000
      MaxDirtyBuffers = 65000
      [HTTPServer]
      ServerPort = 127.0.0.1:$port
      ServerThreads = 4
      MaxKeepAlives = 10
