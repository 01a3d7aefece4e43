"""Bundles on the Hugging Face hub. huggingface_hub is slow to import, so each function does that for itself."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from chess_gpt.bundle.manifest import MANIFEST
from chess_gpt.core.errors import UserError

PREFIX = "hf:"
CARD = "README.md"
CARD_MARK = "<!-- Made from manifest.json. Remove this line, and `chess-gpt upload` will keep your edits. -->"
_LOG_IN = "log in with `hf auth login`, or set HF_TOKEN"


@dataclass(frozen=True)
class Repository:
    user: str
    name: str
    revision: str | None = None  # a branch, tag or commit; None is the latest

    @classmethod
    def named(cls, text: str) -> "Repository":
        found = re.fullmatch(r"(?:hf:(?://)?)?([\w.-]+)/([\w.-]+)/?(?:@(\S+))?", text.strip(), re.ASCII)
        if found is None:
            raise UserError(f"{text!r} does not name a repository on the hub. Write {PREFIX}USER/REPO.")
        return cls(*found.groups())

    @property
    def id(self) -> str:
        return f"{self.user}/{self.name}"

    def opener(self) -> Callable[[str], IO[bytes]]:
        """Opens files of the commit that the revision names now, or that it last named if the hub is out of reach."""
        commit = self._download(MANIFEST, self.revision).parent.name  # the hub's cache has a folder for each
        return lambda name: self._download(name, commit).open("rb")

    def _download(self, name: str, revision: str | None) -> Path:
        from huggingface_hub import errors, hf_hub_download

        with self._explained(f"If it is private, {_LOG_IN}."):
            try:
                return Path(hf_hub_download(self.id, name, revision=revision))
            except errors.RemoteEntryNotFoundError as error:
                raise UserError(f"{PREFIX}{self.id} is not a whole model bundle: it has no {name}.") from error

    def upload(self, files: Mapping[str, bytes], card: str, *, private: bool) -> str:
        """Add the files in one commit, making the repository if need be, and return its address."""
        from huggingface_hub import CommitOperationAdd, HfApi, get_token

        if self.revision:
            raise UserError(f"An upload goes to the main branch, so leave out @{self.revision}.")
        if not get_token():
            raise UserError(f"To upload, {_LOG_IN}. The token needs write access.")
        api = HfApi()
        with self._explained(f"The token must have write access to {self.user}: {_LOG_IN}."):
            address = api.create_repo(self.id, private=private or None, exist_ok=True)
            found = api.model_info(self.id)
            held = {file.rfilename for file in found.siblings or ()}
            if private and not found.private:
                raise UserError(f"{address} exists and is public. Make it private there, or choose another name.")
            if MANIFEST not in held and (others := sorted(held - {".gitattributes", CARD})):
                raise UserError(f"{address} holds {others[0]}, and is not a model bundle. Choose another name.")
            additions = [CommitOperationAdd(name, content) for name, content in files.items()]
            if CARD not in held or CARD_MARK.encode() in self._download(CARD, found.sha).read_bytes():
                additions.append(CommitOperationAdd(CARD, card.encode()))
            api.create_commit(self.id, additions, commit_message="Upload the model bundle", parent_commit=found.sha)
        return str(address)

    @contextmanager
    def _explained(self, about_access: str) -> Iterator[None]:
        from huggingface_hub import errors

        try:
            yield
        except UserError:
            raise
        except errors.RevisionNotFoundError as error:
            raise UserError(f"{PREFIX}{self.id} has no branch, tag or commit called {self.revision}.") from error
        except errors.LocalEntryNotFoundError as error:
            cause = error.__cause__ or error
            raise UserError(f"{PREFIX}{self.id} is not cached, and the hub cannot be reached ({cause}).") from error
        except Exception as error:  # the hub's errors and its transport's share no narrower base
            if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
                raise UserError(f"The hub has no {self.id} that you may use. {about_access}") from error
            raise UserError(f"The hub failed on {self.id}: {' '.join(str(error).split())}") from error
