import json

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer

from tenfold.config import record_arguments, restore_arguments


@pytest.mark.parametrize("function", [np.log1p, np.nan_to_num])
def test_numpy_function_is_restored_by_its_import_path(function):
    record = json.loads(json.dumps(record_arguments({"step": FunctionTransformer(function)})))
    assert restore_arguments(record["arguments"])["step"].func is function
