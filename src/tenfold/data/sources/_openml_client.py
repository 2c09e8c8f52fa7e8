"""Requests through the `openml` package, to the server in its own configuration."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from threading import Thread
lazy from xml.etree import ElementTree

lazy import openml
lazy from openml.exceptions import OpenMLPrivateDatasetError, OpenMLServerException
lazy from requests import RequestException

from tenfold.data.sources._retry import (
    RetryPolicy,
    ServerTimeoutError,
    TransientNetworkError,
    check_online,
    translate_request_error,
)
from tenfold.exceptions import DatasetUnavailableError

_DATABASE_BUSY_CODE = 107


def request_fields(
    endpoint: str, root_name: str, retry_policy: RetryPolicy
) -> dict[str, list[str]]:
    """Return the texts of the elements of an XML response, by tag name.

    The package's own objects omit a dataset's status, and require an ARFF URL.
    """

    def request_and_parse() -> dict[str, list[str]]:
        root = ElementTree.fromstring(openml._api_calls._perform_api_call(endpoint, "get"))
        if not root.tag.endswith(f"}}{root_name}"):
            raise ValueError(f"expected the element {root_name}, not {root.tag}")
        fields: dict[str, list[str]] = {}
        for element in root.iter():
            if text := (element.text or "").strip():
                fields.setdefault(element.tag.rpartition("}")[2], []).append(text)
        return fields

    return call_openml(request_and_parse, retry_policy)


def call_openml[T](request: Callable[[], T], retry_policy: RetryPolicy) -> T:
    """Call a function of the `openml` package under `retry_policy`."""
    check_online()  # Before the slow import of the package.

    def attempt_request() -> T:
        try:
            with _override_openml_config():
                return _call_with_timeout(request, retry_policy.read_timeout)
        except TimeoutError:
            raise ServerTimeoutError from None
        except RequestException as error:
            raise translate_request_error(error) from error
        except (OpenMLServerException, OpenMLPrivateDatasetError) as error:
            message = " ".join(error.message.removesuffix(" - None").split())
            if getattr(error, "code", None) == _DATABASE_BUSY_CODE:
                raise TransientNetworkError(f"returned an error: {message}") from error
            raise DatasetUnavailableError(f"OpenML returned an error: {message}") from error
        except Exception as error:  # The package's parsers raise many types on an error page.
            raise TransientNetworkError("sent an error page or a malformed response") from error

    return retry_policy.run_request(openml.config.server, attempt_request)


@contextmanager
def _override_openml_config() -> Iterator[None]:
    """Disable the package's retries, its cache, and its warning about uncompressed responses."""

    def is_relevant_record(record: logging.LogRecord) -> bool:
        return not str(record.msg).startswith("Received uncompressed")

    original_config = openml.config.get_config_as_dict()
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache_directory:
        openml.config.connection_n_retries = 1
        openml.config.set_root_cache_directory(cache_directory)
        logging.root.addFilter(is_relevant_record)
        try:
            yield
        finally:
            logging.root.removeFilter(is_relevant_record)
            openml.config.set_root_cache_directory(original_config["cachedir"])
            openml.config.connection_n_retries = original_config["connection_n_retries"]


def _call_with_timeout[T](function: Callable[[], T], timeout: float) -> T:
    """Call `function` in a daemon thread, which is abandoned after `timeout` seconds."""
    future: Future[T] = Future()

    def resolve_future() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    Thread(target=resolve_future, daemon=True).start()
    return future.result(timeout)
