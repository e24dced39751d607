import sys

from refdesk.cli.main import main

sys.exit(main())
