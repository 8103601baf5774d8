"""Models as bytes, through skops. Never pickle: a shared database must not run code on its readers."""

import io
import json
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from qfsdb.errors import QfsdbError

# Beyond what skops trusts: plain values, arrays and scikit-learn's public estimators.
_TRUSTED = [
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.feature_selection._univariate_selection.f_classif",
    "sklearn.feature_selection._univariate_selection.f_regression",
    *(
        f"sklearn.gaussian_process.kernels.{kernel}"
        for kernel in ("ConstantKernel", "DotProduct", "Matern", "Product", "RBF", "Sum", "WhiteKernel")
    ),
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.metrics._dist_metrics.ManhattanDistance64",
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.tree._tree.Tree",
    "sklearn.utils._bunch.Bunch",
]
_SCHEMA = "schema.json"


def dump(model: Any) -> bytes:
    """Refuses what `load` would refuse, so that the fault shows when the model is fitted."""
    import skops.io
    from skops.io.exceptions import UnsupportedTypeException

    try:
        data = _reproducible(skops.io.dumps(model))
    except (UnsupportedTypeException, TypeError) as error:
        raise QfsdbError(f"the model cannot be stored: {error}") from error
    _refuse_untrusted(data)
    return data


def load(data: bytes) -> Any:
    import skops.io
    from skops.io.exceptions import UntrustedTypesFoundException

    try:
        return skops.io.loads(data, trusted=_TRUSTED)
    except UntrustedTypesFoundException:
        _refuse_untrusted(data)
        raise
    except (BadZipFile, KeyError, ValueError) as error:
        raise QfsdbError(f"the stored model is damaged or not a model: {error}") from error


def _refuse_untrusted(data: bytes) -> None:
    import skops.io

    refused = [name for name in skops.io.get_untrusted_types(data=data) if name not in _TRUSTED]
    if refused:
        raise QfsdbError(
            f"the model holds a type that could run code when it is loaded: {', '.join(refused)}. "
            "Build it of dicts, lists, tuples, numbers, strings, arrays and scikit-learn's own estimators"
        )


def _reproducible(data: bytes) -> bytes:
    """The same archive without the memory addresses, random names and times that skops writes into it."""
    identities: dict[int, int] = {}
    files: dict[str, str] = {}

    def renumber(node: dict[str, Any]) -> dict[str, Any]:
        if isinstance(node.get("__loader__"), str):
            # Whether two equal numbers or strings are one object is an accident.
            if (identity := node.pop("__id__", None)) and node["__loader__"] != "JsonNode":
                node["__id__"] = identities.setdefault(identity, len(identities) + 1)
            if "file" in node:
                node["file"] = files.setdefault(node["file"], str(len(files)))
        return node

    result = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as source, ZipFile(result, "w") as target:
        schema = json.dumps(json.loads(source.read(_SCHEMA), object_hook=renumber))
        target.writestr(ZipInfo(_SCHEMA), schema, ZIP_DEFLATED, 1)
        for old, new in files.items():
            target.writestr(ZipInfo(new), source.read(old))
    return result.getvalue()
