"""scripts/soak sets these. Without it, the soaks run in their short form."""

import os

LONG = os.environ.get("TAU_SOAK") == "long"
SEED = int(os.environ.get("TAU_SOAK_SEED", "1"))
