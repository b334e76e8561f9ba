benchdesk: 1
engines:
  - name: openllet
    kind: owlapi
    description: Openllet, a fork of Pellet, on the OWL API 5 (AGPL)
    jars: installed:openllet
    factory: openllet.owlapi.OpenlletReasonerFactory
