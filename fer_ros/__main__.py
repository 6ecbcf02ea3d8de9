"""`python -m fer_ros` is `fer-ros`."""

import sys

from fer_ros.cli.main import main

sys.exit(main())
