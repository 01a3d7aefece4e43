"""Put a bundle on the Hugging Face hub, with a model card made from its manifest."""

import argparse

from chess_gpt.bundle import load_bundle
from chess_gpt.bundle.card import model_card
from chess_gpt.bundle.hub import PREFIX, Repository
from chess_gpt.bundle.public import public_files
from chess_gpt.cli.arguments import MODEL_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("repository", metavar="USER/REPO", help="which is made if it does not exist")
    parser.add_argument("--private", action="store_true", help="otherwise anyone can download a new repository")


def run(args: argparse.Namespace) -> None:
    repository = Repository.named(args.repository)
    manifest, files = public_files(load_bundle(args.model))
    address = repository.upload(files, model_card(manifest, repository.id), private=args.private)
    print(f"{manifest.name} is at {address}\nTo use it, name the model {PREFIX}{repository.id}")
