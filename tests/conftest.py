import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

from trivote.cli import main

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if "TRIVOTE_DATA" not in os.environ:
        pytest.skip("TRIVOTE_DATA is not set")
    return Path(os.environ["TRIVOTE_DATA"]).absolute()


@pytest.fixture
def command(capsys):
    """Run `trivote check` or `predict` in this process; give its status, output and errors."""

    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call
