import numpy as np
import pytest

from tests.engine.worked import CASES, CHECKS, formulas, networks  # noqa: F401 (they fill CHECKS)


def assert_matches(found, expected, tolerance, where):
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_matches(found[name], value, tolerance, name)
    elif isinstance(expected, str) or np.asarray(expected).dtype.kind == "i":
        assert np.array_equal(found, expected), where
    else:
        assert np.shape(found) == np.shape(expected), where
        np.testing.assert_allclose(found, expected, rtol=tolerance, err_msg=where)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_engine_reproduces(case):
    assert case["id"] in CHECKS, "This case has no check."
    # Values from Keras were recorded to six digits, and the others to ten.
    tolerance = 5e-6 if case["checked_with"].startswith("keras") else 1e-9
    assert_matches(CHECKS[case["id"]](**case["given"]), case["expect"], tolerance, case["id"])
