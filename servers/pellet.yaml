benchdesk: 1
engines:
  - name: pellet
    kind: owlapi
    description: Pellet, a tableau reasoner for OWL 2 DL that also answers SPARQL (AGPL)
    family: pellet
    jars: package:owlready2/pellet/*.jar
    factory: com.clarkparsia.pellet.owlapiv3.PelletReasonerFactory
    sparql: pellet
