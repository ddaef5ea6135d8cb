import argparse
import sys
from collections.abc import Sequence

from tdbench.cli import convert, evaluate, repro, train
from tdbench.core.errors import InputError, TrainingError
from tdbench.core.version import VERSION

_COMMANDS = {"eval": evaluate, "convert": convert, "train": train, "repro": repro}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="tdbench", description="Benchmarks for scene-text detection.")
    parser.add_argument("--version", action="version", version=f"tdbench {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        summary, _, example = (module.__doc__ or "").partition("\n\n")
        module.add_arguments(
            commands.add_parser(
                name,
                help=summary,
                description=summary,
                epilog=f"example:\n{example}",
                formatter_class=argparse.RawDescriptionHelpFormatter,
            )
        )
    options = parser.parse_args(arguments)
    try:
        return _COMMANDS[options.command].run(options)
    except (InputError, OSError, TrainingError) as error:
        print(f"tdbench {options.command}: error: {error}", file=sys.stderr)
        return 1 if isinstance(error, TrainingError) else 2
    except KeyboardInterrupt:
        print(f"tdbench {options.command}: interrupted", file=sys.stderr)
        return 130
