benchdesk: 1
engines:
  - name: jfact
    kind: owlapi
    description: JFact, a Java port of the tableau reasoner FaCT++ (LGPL)
    jars: installed:jfact
    factory: uk.ac.manchester.cs.jfact.JFactFactory
