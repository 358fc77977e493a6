"""One algorithm's search for starts."""

from edgewise.services.starts.discoveries import discover
from edgewise.services.starts.findings import record

run, keep = discover, record
