benchdesk: 1
engines:
  - name: elk
    kind: owlapi
    description: ELK, a reasoner for OWL 2 EL, incomplete outside it (Apache-2.0)
    jars: installed:elk
    factory: org.semanticweb.elk.owlapi.ElkReasonerFactory
