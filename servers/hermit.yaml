benchdesk: 1
engines:
  - name: hermit
    kind: owlapi
    description: HermiT, a hypertableau reasoner for OWL 2 DL (LGPL)
    family: hermit
    jars: package:owlready2/hermit/HermiT.jar
    factory: org.semanticweb.HermiT.Reasoner$ReasonerFactory
