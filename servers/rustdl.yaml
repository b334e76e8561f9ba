benchdesk: 1
engines:
  - name: rustdl
    kind: rustdl
    description: rustdl, an OWL 2 DL reasoner in Rust (Apache-2.0 or MIT)
