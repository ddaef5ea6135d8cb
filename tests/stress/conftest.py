import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def start():
    """Start tdbench as a process, perhaps with a limit on the bytes of any file that it writes."""
    resource, started = pytest.importorskip("resource"), []

    def start(*arguments, file_limit=resource.RLIM_INFINITY):
        command = [sys.executable, "-B", "-m", "tdbench", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, resource.RLIM_INFINITY))

        started.append(subprocess.Popen(command, preexec_fn=limit, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def finish(start):
    def finish(*arguments, **limit):
        process = start(*arguments, **limit)
        printed = process.communicate(timeout=900)[0]
        assert "Traceback" not in printed, printed
        return process.returncode, printed

    return finish


@pytest.fixture
def data(scenes, tmp_path):
    """No command may change it. Permissions alone would not show that, since tests may run as root."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}

    root = tmp_path / "mes données"
    shutil.copytree(scenes.folder, root / "td500")
    before = contents()
    yield root
    assert contents() == before
