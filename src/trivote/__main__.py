"""`python -m trivote` is the `trivote` command."""

import sys

from trivote.cli import main

sys.exit(main())
