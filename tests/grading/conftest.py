import pytest

from tests.grading.course import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
