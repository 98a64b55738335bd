import os
import shlex
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from tests.studies import execute, result_tables, run_command
from tests.workflow.runs import small_study

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """The tables of a run, and the seconds that it took."""
    folder, start = tmp_path_factory.mktemp("whole"), time.monotonic()
    execute(run_command(folder, small_study(folder)))
    return result_tables(folder / "out"), time.monotonic() - start


@pytest.mark.parametrize("moment", range(1, 11))
def test_the_same_command_finishes_a_killed_run(tmp_path, undisturbed, moment):
    command, (tables, seconds) = run_command(tmp_path, small_study(tmp_path)), undisturbed
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    ) as run:
        time.sleep(seconds * moment / 11)
        with suppress(ProcessLookupError):
            (os.killpg if moment % 2 else os.kill)(run.pid, signal.SIGKILL)  # or its jobs live on
    execute(command)
    assert result_tables(tmp_path / "out") == tables
    assert (tmp_path / "out/report.html").read_text("utf-8").rstrip().endswith("</html>")


@pytest.mark.parametrize("room", ["16k", "200k", "1200k"])
def test_a_full_disk_gives_a_message_and_whole_results_or_none(tmp_path, undisturbed, room):
    (tmp_path / "disk").mkdir()
    command = shlex.join(run_command(tmp_path, small_study(tmp_path), out="disk/out"))
    script = (
        f"mount -t tmpfs -o size={room} none disk && ! {command} && cp -r disk/out full && mount "
        f"-o remount,size=50m disk && {command} && cp -r disk/out freed"
    )
    assert "no space is left on this disk" in execute(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", script], cwd=tmp_path
    )
    assert result_tables(tmp_path / "freed") == undisturbed[0]
    assert not (tmp_path / "full/report.html").exists()
    for left in (tmp_path / "full").glob("*.tsv"):
        assert left.read_text() == undisturbed[0][left.stem]
