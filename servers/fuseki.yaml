benchdesk: 1
engines:
  - name: fuseki
    kind: sparql
    description: Apache Jena Fuseki, a SPARQL server, in memory (Apache-2.0)
    family: jena
    command: [fuseki-server, --localhost, --port=$port, --mem, /benchdesk]
    loopback: true
    path: /benchdesk/query
    store-url: data
