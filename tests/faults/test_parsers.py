"""The fuzzer's targets, on their seeds and on every input that once broke one. It needs no atheris."""

from contextlib import suppress

import pytest

from tests.faults.seeds import TARGETS
from traynotify.core.errors import UserError


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_the_fuzzer_starts_from_input_that_is_accepted(target):
    first, *others = TARGETS[target]
    target(first.encode())
    for seed in others:
        with suppress(UserError):
            target(seed.encode())
