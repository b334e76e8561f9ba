benchdesk: 1
engines:
  - name: rdf4j
    kind: sparql
    description: A running RDF4J server with a repository named benchdesk (EDL)
    family: rdf4j
    host: 127.0.0.1
    port: 8080
    path: /rdf4j-server/repositories/benchdesk
    update-url: $url/statements
    store-url: $url/rdf-graphs/service
