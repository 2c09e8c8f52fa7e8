"""The methods paragraph of a sweep: that of one job, and what the jobs vary."""

from collections.abc import Sequence
from dataclasses import replace

from tenfold._utils.text import format_list
from tenfold.report._captions import describe_tuning
from tenfold.report.study import Methods, build_methods
from tenfold.report.sweep._level_tables import describe_level_tests
from tenfold.report.sweep._levels import SweptSetting
from tenfold.report.sweep._settings import format_key
from tenfold.report.sweep._summary import describe_job
from tenfold.report.sweep._tables import Sweep
from tenfold.results import Perturbation

_MAX_NAMED_LEVELS = 20


def build_sweep_methods(sweep: Sweep, settings: Sequence[SweptSetting]) -> Methods:
    sentences = []
    for index, key in enumerate(sweep.keys if len(sweep.jobs) > 1 else ()):
        levels = dict.fromkeys(label[index] for label in sweep.labels)
        sentences.append(
            f"We repeated the study with {format_key(key)} set to "
            f"{format_list(levels, _MAX_NAMED_LEVELS)}"
        )
        sentences += [
            describe_level_tests(setting)
            for setting in settings
            if setting.key == key and setting.is_tested
        ]
    designs = {
        (
            *study.datasets,
            *study.classifiers,
            sweep.describe_protocol(study),
            describe_tuning(study),
        )
        for study in sweep.studies
    }
    if len(designs) > 1:
        sentences.append(f"The rest of this paragraph is of the run with {describe_job(sweep, 0)}")

    # The strongest level of each perturbation, so that all of them are explained.
    perturbations = [study.protocol.perturbation for study in sweep.studies]
    strongest = Perturbation(
        label_noise=max(item.label_noise for item in perturbations),
        missing_fraction=max(item.missing_fraction for item in perturbations),
        train_fraction=min(item.train_fraction for item in perturbations),
    )
    study = sweep.studies[0]
    protocol = replace(
        study.protocol, description=sweep.describe_protocol(study), perturbation=strongest
    )
    analysis = replace(sweep.jobs[0], study=replace(study, protocol=protocol))
    return build_methods(analysis, extra_sentences=sentences)
