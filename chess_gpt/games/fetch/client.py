"""An HTTP client that keeps the services' rules: one request at a time, a User-Agent, and waiting when told to."""

import os
import sys
import time
from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from tqdm import tqdm

from chess_gpt.core.errors import UserError

ADDRESSES = {
    "LICHESS": "https://lichess.org",
    "CHESS_COM": "https://api.chess.com",
    "DATABASE": "https://database.lichess.org",
}
TRIES = 4
TIMEOUT_S = 60
RATE_LIMIT_WAIT_S = 60  # What Lichess asks for after a 429.
MAX_WAIT_S = 600

# How a response that had begun can fail.
DROPPED = (requests.RequestException, urllib3.exceptions.HTTPError)


def address(service: str) -> str:
    """Return a service's address, or the mirror named by `CHESS_GPT_<service>_URL`."""
    return os.environ.get(f"CHESS_GPT_{service}_URL", ADDRESSES[service]).rstrip("/")


class NotFoundError(UserError):
    """The service has no such account or file."""


class GoneError(NotFoundError):
    """And it never will have."""


class Client(requests.Session):
    """A session whose requests either succeed or raise UserError."""

    def __init__(self, contact: str | None = None, sleep: Callable[[float], None] = time.sleep) -> None:
        super().__init__()
        if contact and not (contact.isascii() and contact.isprintable()):
            raise UserError(f"The contact {contact!r} cannot go in a header. Give a plain email address or username.")
        self.headers["User-Agent"] = f"chess-gpt/{version('chess-gpt')}" + (f" (contact: {contact})" if contact else "")
        self._sleep = sleep

    def request(self, method: str | bytes, url: str | bytes, *args: Any, **options: Any) -> requests.Response:
        options.setdefault("timeout", TIMEOUT_S)
        host = urlsplit(str(url)).netloc
        for attempt in range(1, TRIES + 1):
            wait_s = 2.0**attempt
            try:
                response = super().request(method, url, *args, **options)
            except requests.RequestException as error:
                problem = f"The connection to {host} failed ({type(error).__name__})"
                advice = "Check the connection, and run the command again."
            else:
                if response.ok:
                    return response
                response.close()
                problem, advice = f"{host} answered {response.status_code} {response.reason}", "Try again later."
                if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                    asked = response.headers.get("Retry-After", "")
                    wait_s = int(asked) if asked.isdecimal() else RATE_LIMIT_WAIT_S
                elif response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
                    raise _refusal(response.status_code, problem)
            if attempt == TRIES or wait_s > MAX_WAIT_S:
                break
            self.pause(problem, wait_s)
        raise UserError(f"{problem}. {advice}")

    def pause(self, problem: str, seconds: float) -> None:
        tqdm.write(f"{problem}; trying again in {seconds:.0f} s.", file=sys.stderr)
        self._sleep(seconds)


def _refusal(status: int, problem: str) -> UserError:
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return (GoneError if status == HTTPStatus.GONE else NotFoundError)(f"{problem}.")
    advice: dict[int, str] = {
        HTTPStatus.UNAUTHORIZED: "Check LICHESS_TOKEN, or unset it.",
        HTTPStatus.FORBIDDEN: "Say how the service can reach you with --contact EMAIL.",
    }
    return UserError(f"{problem}. {advice.get(status, 'Try again later.')}")
