"""The workbench's choices as Python. It runs these very lines, and hands them to the learner."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Model(NamedTuple):
    """How to fit it, and the options that a learner may type."""

    code: str  # the arguments of a `partial`; or a scikit-learn classifier, with {} for options
    options: tuple[str, ...] = ()
    most_rows: float = float("inf")  # beyond this it would hold the page up for minutes
    categories: bool = False
    imports: str = ""  # of a classifier


NEIGHBOURS = "from sklearn.neighbors import KNeighborsClassifier\n"
LOGISTIC = "from sklearn.linear_model import LogisticRegression\n"
SCALING = (
    "from sklearn.pipeline import make_pipeline\nfrom sklearn.preprocessing import StandardScaler\n"
)
SPREADS = ("shrinkage", "ridge")
MODELS = {
    "Gaussian, full Σ (QDA)": Model('bl.fit_gaussians, covariance="full"', SPREADS),
    "Gaussian, shared Σ (LDA)": Model('bl.fit_gaussians, covariance="shared"', SPREADS),
    "Gaussian, diagonal Σ": Model('bl.fit_gaussians, covariance="diagonal"', ("ridge",)),
    "Parzen, Gaussian window": Model("bl.fit, estimator=bl.Parzen", ("bandwidth",), 30_000),
    "Parzen, box window": Model(
        'bl.fit, estimator=bl.Parzen, window="box"', ("bandwidth",), 30_000
    ),
    "Parzen, cross-validated bandwidth": Model(
        "bl.fit, estimator=lambda x: bl.Parzen(x, bl.cv_bandwidth(x))", (), 5000
    ),
    "Naive Bayes": Model("bl.fit_naive_bayes", ("smoothing",), categories=True),
    "Nearest neighbours": Model(
        "KNeighborsClassifier({})", ("n_neighbors",), 30_000, imports=NEIGHBOURS
    ),
    "Nearest neighbours, scaled": Model(
        "make_pipeline(StandardScaler(), KNeighborsClassifier({}))",
        ("n_neighbors",),
        30_000,
        imports=NEIGHBOURS + SCALING,
    ),
    "Logistic regression, scaled": Model(
        "make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))",
        imports=LOGISTIC + SCALING,
    ),
}

OURS = "import bayes_lab as bl\n\n"
RANKING = "area = roc_auc_score(truth == train.labels[1], posteriors[:, 1])\n"
CLASSIFIER = """
def fit(x, y):
    model = {model}.fit(x, y)
    shares = {{label: (y == label).mean() for label in train.labels}}
    return bl.Classifier(model, shares, train.labels){with_priors}

"""


def importing(model: Model, ranked: bool) -> str:
    own = model.imports or "from functools import partial\n"
    return own + "from sklearn.metrics import roc_auc_score\n" * ranked


def keywords(**options: Any) -> list[str]:
    """Values are written by `repr`, so that a name from a file stays a string."""
    return [f"{name}={value!r}" for name, value in options.items() if value is not None]


def call(function: str, code: str, **options: Any) -> str:
    return f"{function}({', '.join([code, *keywords(**options)])})"


def reading(name: str, files: str | Mapping[Any, Sequence[str]], **options: Any) -> str:
    function = "bl.read_table" if isinstance(files, str) else "bl.read_class_files"
    return f"{name} = {call(function, repr(files), **options)}\n"


def fitting(model: Model, options: Mapping[str, Any], priors: Any, tested: bool) -> str:
    if model.imports:
        classifier = model.code.format(", ".join(keywords(**options)))
        with_priors = f".with_priors({priors!r})" if priors else ""
        fit = CLASSIFIER.format(model=classifier, with_priors=with_priors)
    else:
        fit = f"\nfit = {call('partial', model.code, **options, priors=priors)}\n"
    if tested:
        return fit + (
            f"belief = fit({'train.x, train.y' if model.imports else 'train'})\n"
            "x = test.frame.set_axis(train.frame.columns, axis=1)  # read in the same order\n"
            "truth, posteriors = test.y, belief.posterior(x)\n"
        )
    return fit + (
        "trial = bl.CrossValidation(train, fit, folds=10, seed=0)\n"
        "truth, posteriors = train.y, trial.posteriors\n"
    )


def judging(loss: Mapping[Any, Mapping[Any, float]] | None, tested: bool) -> str:
    rows = "".join(f"    {decision!r}: {row!r},\n" for decision, row in (loss or {}).items())
    table = f"{{  # loss[decision][truth]\n{rows}}}" if loss else "None  # every mistake costs 1"
    report = "bl.count_errors(bl.BayesRule(belief, loss), x, truth)"
    return f"\nloss = {table}\nreport = {report if tested else 'trial.report(loss)'}\n"


def printing(ranked: bool) -> str:
    return "print(report)\n" + 'print(f"Area under the ROC curve: {area:.4f}")\n' * ranked


class Runner:
    """Runs a script in steps. A step runs again only if it, or one before it, has changed."""

    def __init__(self) -> None:
        self._done: list[tuple[str, dict[str, Any]]] = []

    def run(self, steps: Sequence[str]) -> dict[str, Any]:
        """The variables after these steps."""
        variables: dict[str, Any] = {}
        for i, step in enumerate(steps):
            if i == len(self._done) or self._done[i][0] != step:
                del self._done[i:]
                exec(step, variables := dict(variables))
                self._done.append((step, variables))
            variables = self._done[i][1]
        return variables
