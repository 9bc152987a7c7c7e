from functools import partial

import pytest

from tests.judging.material import Made


@pytest.fixture
def make(site):
    return partial(Made, site)


@pytest.fixture
def second(person):
    return person("Verifier 2")
