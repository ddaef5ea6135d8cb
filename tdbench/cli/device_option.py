"""The option that every command which runs a network shares."""

from argparse import ArgumentParser


def add_device_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", metavar="D", help="cpu, cuda, or one GPU as in cuda:1 (default: cuda if there is one, else cpu)"
    )
