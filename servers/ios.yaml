benchdesk: 1
engines:
  - name: ios
    kind: program
    description: A reasoner's app for evOWLuator on an iOS device, through xcodebuild
    protocol: evowluator
    device: ios
    command: [xcodebuild]
