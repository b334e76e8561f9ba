benchdesk: 1
engines:
  - name: corese
    kind: corese
    description: Corese, a SPARQL store in Java, without inference (LGPL)
    jars: installed:corese
