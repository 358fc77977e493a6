import os
import subprocess
import sys

import pytest

# Python drops an exception that is raised in a finaliser.
SIGNALLED_IN_A_FINALISER = """
import signal, weakref
from dbos import DBOS
from edgewise.cli import main

def launch(original=DBOS.launch):
    original()
    weakref.finalize(lambda: None, signal.raise_signal, signal.SIGTERM)

if __name__ == "__main__":
    DBOS.launch = launch
    main()
"""


@pytest.mark.parametrize("command", [["worker"], ["serve", "--port", "0"]])
def test_a_signal_that_comes_during_the_start_is_not_lost(command, tmp_path):
    environment = os.environ | {
        "EDGEWISE_DATABASE_URL": f"sqlite:///{tmp_path / 'lab.db'}",
        "XDG_STATE_HOME": str(tmp_path),
    }
    program = [sys.executable, "-c", SIGNALLED_IN_A_FINALISER, *command]
    subprocess.run(program, env=environment, cwd=tmp_path, check=True, timeout=180)
