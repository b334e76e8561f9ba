benchdesk: 1
engines:
  - name: racer
    kind: racer
    description: Racer, a tableau reasoner with the query language nRQL (BSD)
    family: racer
    command: [Racer, --, -p, $port, -http, "0", -silent]
