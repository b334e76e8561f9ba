benchdesk: 1
engines:
  - name: android
    kind: program
    description: A reasoner's app for evOWLuator on an Android device, through adb
    protocol: evowluator
    device: android
    command: [adb]
