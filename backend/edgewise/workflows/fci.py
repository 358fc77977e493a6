"""FCI's search for hidden causes."""

from edgewise.services.starts.findings import record
from edgewise.services.starts.second_opinion import run_fci

run, keep = run_fci, record
