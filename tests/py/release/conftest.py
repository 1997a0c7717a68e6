import pytest

from support.checkout import REPOSITORY
from support.releases import Databases


@pytest.fixture(scope="session")
def just_released(tmp_path_factory):
    checkout = REPOSITORY.copy(tmp_path_factory.mktemp("release") / "tgu")
    checkout.release()
    return checkout


@pytest.fixture
def checkout(just_released, tmp_path):
    """The repository as it would be just after its next release."""
    return just_released.copy(tmp_path / "tgu")


@pytest.fixture(scope="session")
def databases(cluster):
    with Databases(cluster) as made:
        yield made
