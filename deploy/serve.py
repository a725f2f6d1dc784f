"""Runs `pulse serve` on the Ray cluster that it is submitted to. `ray submit` ships this file alone."""

import os
import sys

from pulse.cli import main

if __name__ == "__main__":
    # A job is given its cluster's address. Under `ray submit` there is none, and Pulse would start a private Ray.
    os.environ["RAY_ADDRESS"] = os.environ.get("RAY_ADDRESS") or "auto"
    sys.argv.insert(1, "serve")
    main()
