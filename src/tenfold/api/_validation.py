"""Check the arguments of the use cases."""

import logging
from os import PathLike

from tenfold._utils.text import format_list
from tenfold.exceptions import TenfoldError
lazy from tenfold.evaluation import StudyPlan
lazy from tenfold.results import Study

logger = logging.getLogger("tenfold")


def check_study(study: object) -> None:
    """Raise unless `study` is a `Study`. The commands take a directory, so users pass one here."""
    if isinstance(study, str | PathLike):
        raise TenfoldError(f"study must be a Study, not a path; pass load_study({str(study)!r})")
    if not isinstance(study, Study):
        raise TenfoldError(f"study must be a Study, not {type(study).__name__}")


def log_untuned_classifiers(plan: StudyPlan) -> None:
    """Warn of classifiers that would be compared untuned although tuning was requested."""
    names = [
        name
        for name, classifier in plan.classifiers.items()
        if classifier.tuning is not None and not classifier.is_tuned
    ]
    if names:
        logger.warning(
            "Not tuned, since the search space is empty: %s. "
            "Set classifier.NAME.search or, in Python, Classifier(search=...).",
            format_list(names),
        )
