benchdesk: 1
engines:
  - name: hermit-1.4
    kind: owlapi
    description: HermiT 1.4, on the OWL API 5 (LGPL)
    jars: installed:hermit-1.4
    factory: org.semanticweb.HermiT.ReasonerFactory
