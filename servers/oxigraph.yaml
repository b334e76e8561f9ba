benchdesk: 1
engines:
  - name: oxigraph
    kind: oxigraph
    description: Oxigraph, a SPARQL store in Rust, without inference (Apache-2.0 or MIT)
