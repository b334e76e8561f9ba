benchdesk: 1
engines:
  - name: corese
    kind: corese
    description: Corese, a SPARQL store in Java, with inference off (LGPL)
    jars: installed:corese
