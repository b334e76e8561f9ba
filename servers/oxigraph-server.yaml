benchdesk: 1
engines:
  - name: oxigraph-server
    kind: sparql
    description: Oxigraph as a server, in memory (Apache-2.0 or MIT)
    family: oxigraph
    command: [oxigraph, serve, --bind, "127.0.0.1:$port"]
    loopback: true
    path: /query
