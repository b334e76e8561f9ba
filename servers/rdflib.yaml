benchdesk: 1
engines:
  - name: rdflib
    kind: rdflib
    description: rdflib, a SPARQL store in Python, without inference (BSD)
