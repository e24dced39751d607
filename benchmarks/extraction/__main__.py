"""Train the content classifier, or measure extraction."""

import argparse
from pathlib import Path

from benchmarks.extraction import accuracy, speed, training
from benchmarks.extraction.corpus import load_pages
from refdesk.extractor.convert.content.model import MODEL_FILE

_BENCHMARKS = ("content", "metadata", "speed", "growth")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extraction", description=__doc__)
    parser.add_argument("command", choices=("train", "all", *_BENCHMARKS, "fallback"))
    parser.add_argument("data", type=Path, help="WCXB's dev folder, with html/ and ground-truth/")
    arguments = parser.parse_args()
    pages = load_pages(arguments.data)
    commands = {
        "train": lambda: training.save(training.train(training.examples_of(pages)), MODEL_FILE),
        "content": lambda: accuracy.report_content(pages),
        "metadata": lambda: accuracy.report_metadata(pages),
        "speed": lambda: speed.report_speed(pages),
        "growth": speed.report_growth,
        "fallback": lambda: accuracy.report_fallback(pages),
    }
    for name in _BENCHMARKS if arguments.command == "all" else [arguments.command]:
        commands[name]()


if __name__ == "__main__":
    main()
