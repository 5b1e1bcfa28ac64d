import gc
import signal

from hypothesis import HealthCheck, settings

from trickrules.bots import _policy

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Most tests need a bot that moves, not one that has studied. `tests/bots/` sets its own effort.
FULL_EFFORT = 30
_policy._WORK["native"] //= FULL_EFFORT

# A run that a shell puts in the background ignores Ctrl-C, which some tests send themselves.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A worker keeps dozens of compiled games, which the default thresholds would scan over and over.
gc.set_threshold(50_000, 20, 100)
