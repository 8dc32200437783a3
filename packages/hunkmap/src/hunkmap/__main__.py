from hunkmap._cli.main import main

raise SystemExit(main())
