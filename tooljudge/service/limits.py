"""What the service takes. docs/api.md states the limits that a caller meets."""

from tooljudge.conversations.base.files import MEGABYTE

BODY_BYTES = 4 * MEGABYTE
SECONDS_FOR_A_BODY = 30
OPEN_REQUESTS = 256
OPEN_JUDGINGS = 64
"""How many open requests may wait for a judge, so that a slow one leaves room for the rest."""
JUDGINGS_AT_ONCE = 4
OPEN_RUNS = 8
TRIALS = 100
