"""What chapter 11 says of its lab."""

import numpy as np
import pytest
from readouts import number, reader


def test_the_true_error_levels_off_while_the_training_error_vanishes():
    lab = reader(11, "overfit_lab")
    h = np.array(lab.stops("h"))
    training, true = np.transpose([[*map(number, lab.texts(h=w).values())] for w in h])
    assert training[0] <= 1
    assert np.ptp(true[h <= 0.01]) < 0.5
    assert true[0] - true.min() == pytest.approx(4, abs=0.5)
    assert true[h == 0.03] > true[h == 0.06] > true[h == 0.1]
    assert training[h == 0.03] < training[h == 0.06] < training[h == 0.1]
    assert max(*true, *training) < lab.canvas.axes[1].get_ylim()[1]
