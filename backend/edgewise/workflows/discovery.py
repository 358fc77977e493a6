"""One algorithm's search for starts."""

from edgewise.services.starts.discoveries import discover
from edgewise.services.starts.findings import keep_finding

run, keep = discover, keep_finding
