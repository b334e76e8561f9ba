benchdesk: 1
engines:
  - name: konclude
    kind: owllink
    description: Konclude, a parallel tableau reasoner for OWL 2 DL (LGPL)
    family: konclude
    konclude: Konclude
