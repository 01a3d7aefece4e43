"""Trains the reader of styles and writes it into the package. Run it after an edit to its sentences or patterns."""

import argparse
import zlib
from pathlib import Path

from chess_gpt.bundle import load_bundle
from chess_gpt.evaluate.style_sentences import read_sentences, sentences_report
from chess_gpt.style.parsing import read_style
from chess_gpt.style.reader import READER_FOLDER, Reader
from train.style.reader.training import SENTENCES_FOLDER, train_reader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000, help="(default: %(default)s)")
    parser.add_argument("--out", type=Path, default=READER_FOLDER, help="(default: the package's folder)")
    args = parser.parse_args()
    sentences = [sentence for path in sorted(SENTENCES_FOLDER.glob("*.tsv")) for sentence in read_sentences(path)]
    held = {sentence for sentence in sentences if zlib.crc32(sentence.text.lower().encode()) % 16 == 0}
    table = load_bundle(None).styles.table
    train_reader([sentence for sentence in sentences if sentence not in held], table, args.steps, args.out)
    reader = Reader(table.names, args.out)
    report = sentences_report(sorted(held), table, lambda text: read_style(text, reader(text), table))
    print("On the sentences that were held out for development:", *report.lines, sep="\n")


if __name__ == "__main__":
    main()
