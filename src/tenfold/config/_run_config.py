"""The validated, self-contained config of one run."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tenfold._utils.pydantic_errors import validate_settings
from tenfold._utils.validation import check_choice
from tenfold.config._arguments import build_plan
from tenfold.config._factories import read_datasets
from tenfold.config._instantiation import build_classifier, instantiate_target
from tenfold.config._metrics import choose_tuning_metric, resolve_metric, resolve_metrics
from tenfold.config._reference import check_matching_datasets, load_reference
from tenfold.config._report_settings import build_comparison_options, build_table_options
from tenfold.evaluation import ExecutionOptions, StudyPlan
from tenfold.evaluation.executors import Executor
from tenfold.evaluation.fitting import Classifier, Tuning
from tenfold.evaluation.protocols import Protocol
from tenfold.exceptions import TenfoldError, check_known_names, prefix_errors
from tenfold.report import check_display_names
from tenfold.results import Perturbation
from tenfold.results.metrics import Metric
from tenfold.stats import MissingPolicy

# A `_target_` with its arguments, or a dataset's settings. Validated when it is instantiated.
type ObjectConfig = dict[str, Any]
Boolean = Annotated[bool, Field(description="true or false")]


class RunConfig(BaseModel):
    """The settings of a run, with files, ids and preprocessing names expanded.

    Each field is a command-line setting and a key of `config` in `run.json`, so it is never
    renamed. To add a setting, add a field with a default, which earlier runs then get as well.
    Fields without one have theirs in `conf/config.yaml`, for interpolations to refer to. A
    `description` completes the error message "KEY must be ...". Keys added with `+` are retained.
    """

    model_config = ConfigDict(frozen=True, strict=True, extra="allow")

    dataset: dict[str, ObjectConfig]
    classifier: dict[str, ObjectConfig]
    cv: ObjectConfig = Field(description="a protocol's name")
    executor: ObjectConfig = Field(description="an executor's name")
    seed: int = Field(description="an integer")
    label_noise: float = Field(0.0, description="a number from 0 to below 1")
    missing_fraction: float = Field(0.0, description="a number from 0 to below 1")
    train_fraction: float = Field(1.0, description="a number above 0, up to 1")
    tune: Boolean
    tuning: dict[str, Any] = Field(description="a mapping")
    metric: str | list[str] = Field(description="names from `tenfold list metrics` or import paths")
    display_names: dict[str, str] = Field({}, description="a mapping like {mine:Ours}")
    digits: int | None = Field(None, description="an integer")
    show_majority: Boolean = True
    figures: Boolean = True
    control: str | None = Field(description="a classifier's name")
    alpha: float = Field(gt=0, lt=1, description="between 0 and 1")
    failed_cells: str = Field(MissingPolicy.WORST.value, description="worst, drop or error")
    reference: str | None = Field(None, description="a path or a built-in name")
    out: str = Field(description="a path", strict=False, coerce_numbers_to_str=True)
    n_jobs: int | None = Field(description="a worker count, or -1 for all cores")
    timeout: float | None = Field(gt=0, description="a positive number of seconds")
    cache: Boolean
    shortcuts: Boolean
    paper: dict[Any, Any] = Field(description="a mapping")

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Self:
        return validate_settings(cls, settings)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump()

    @model_validator(mode="after")
    def _check_report_settings(self) -> Self:
        """These are used after all fits, so validate them before the first one."""
        self.build_metrics()
        build_table_options(dict(self))
        check_display_names(self.display_names, self.dataset, self.classifier)
        if self.control is not None:
            check_known_names("control", [self.control], self.classifier)
        check_choice("failed_cells", self.failed_cells, MissingPolicy)
        build_comparison_options(dict(self))
        return self

    @property
    def output_directory(self) -> Path:
        return Path(self.out).expanduser()

    def build_classifiers(self) -> dict[str, Classifier]:
        tuning = self._build_tuning()
        classifiers = {}
        for name, config in self.classifier.items():
            with prefix_errors(f"classifier {name}"):
                classifiers[name] = build_classifier(config, tuning, tune=self.tune)
        return classifiers

    def build_metrics(self) -> dict[str, Metric]:
        """Return the definitions of `metric` by name. The first is the primary one."""
        return resolve_metrics(self.metric)

    def build_protocol(self) -> Protocol:
        protocol: Protocol = instantiate_target(self.cv)
        return protocol

    def build_perturbation(self) -> Perturbation:
        return Perturbation(
            label_noise=self.label_noise,
            missing_fraction=self.missing_fraction,
            train_fraction=self.train_fraction,
        )

    def build_plan(self) -> StudyPlan:
        """Instantiate everything. Datasets are read last, after all settings are validated."""
        if not self.dataset:
            raise TenfoldError(
                "name at least one dataset, such as 'dataset=[iris]' or 'files=[mine.csv]'"
            )
        if not self.classifier:
            raise TenfoldError("name at least one classifier, such as 'classifier=[svm]'")
        classifiers, protocol = self.build_classifiers(), self.build_protocol()
        perturbation = self.build_perturbation()
        metrics = self.build_metrics()
        reference = load_reference(self.reference, next(iter(metrics))) if self.reference else None
        check_matching_datasets(reference, self.dataset)
        datasets, notes = read_datasets(self.dataset)
        plan = build_plan(datasets, classifiers, protocol, self.seed, perturbation=perturbation)
        return replace(plan, notes=(*notes, *plan.notes), reference=reference, metrics=metrics)

    def build_execution_options(self, executor: Executor | None = None) -> ExecutionOptions:
        """If `executor` is passed, the configured executor is not imported."""
        return ExecutionOptions(
            executor=executor or instantiate_target(self.executor),
            cache=self.cache,
            timeout=self.timeout,
            # A time metric requires each fold to be fitted separately.
            shortcuts=self.shortcuts
            and all(metric.is_deterministic for metric in self.build_metrics().values()),
        )

    def _build_tuning(self) -> Tuning:
        check_known_names("tuning setting", self.tuning, [field.name for field in fields(Tuning)])
        metric = choose_tuning_metric(next(iter(self.build_metrics().values())))
        if requested := self.tuning.get("metric"):
            definition = resolve_metric(requested)
            metric = requested if definition.name == requested else definition
        arguments: dict[str, Any] = self.tuning | {"metric": metric}
        return Tuning(**arguments)
