import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent


@pytest.fixture
def command(tmp_path):
    """Runs the command in the test's folder."""
    program = Path(os.environ.get("ROOKSWAP", ROOT / "target/debug/rookswap")).resolve()

    def run(args, status=0):
        done = subprocess.run([program, *args.split()], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done

    return run
