import pytest

from tests.term.course import Term


@pytest.fixture
def term(course):
    return Term()
