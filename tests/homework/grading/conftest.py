from pathlib import Path

import pytest

from symridge.homework.key import read_key


@pytest.fixture(scope="session")
def questions():
    """One question of each type, as a key of format 1 has them."""
    key = read_key(Path(__file__).parent / "cases")
    return {question.type: question for question in key.variants[0].questions}
