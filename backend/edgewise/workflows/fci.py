"""FCI's search for hidden causes."""

from edgewise.services.starts.findings import keep_finding
from edgewise.services.starts.second_opinion import run_fci

run, keep = run_fci, keep_finding
