import sys

from askalike.cli import main

sys.exit(main())
