from benchdesk.cli.main import main

raise SystemExit(main())
