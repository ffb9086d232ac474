"""The `bayes-lab` command: give the learner a copy of the chapters, and open it."""

import argparse
import os
import shutil
import sys
from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterlab.labapp import LabApp

from .server import SETTINGS

PACKAGE = Path(__file__).parent
# A wheel carries the chapters inside the package. In a checkout they stand beside it.
CHAPTERS = PACKAGE / "chapters" if (PACKAGE / "chapters").is_dir() else PACKAGE.parent / "notebooks"


def main(argv: Sequence[str] | None = None) -> None:
    arguments, options = parse(sys.argv[1:] if argv is None else argv)
    folder = Path(arguments.folder).expanduser()
    try:
        copied = copy_missing(CHAPTERS, folder)
    except OSError as error:
        sys.exit(f"bayes-lab: cannot write to {folder} ({error.strerror}). Name another folder.")
    if copied:
        print(f"Copied {copied} file{'s' * (copied > 1)} into {folder.resolve()}", flush=True)
    LabApp.launch_instance([*settings(folder, arguments.present, options), *options])


def settings(folder: Path, present: bool, options: Sequence[str]) -> list[str]:
    """Our options for JupyterLab, less any that the user's own options replace."""
    page = "/voila/render/playground.ipynb" if present else "/lab/tree/00_start_here.ipynb"
    server = {"root_dir": folder.resolve(), "ip": "127.0.0.1", "allow_root": True, **SETTINGS}
    ours = {f"ServerApp.{name}": value for name, value in server.items()}
    given = [option.lstrip("-").partition("=")[0] for option in options]
    replaced = {LabApp.aliases.get(name, name) for name in given}
    return [
        f"--{k}={v}" for k, v in (ours | {"LabApp.default_url": page}).items() if k not in replaced
    ]


def parse(argv: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our own arguments, and the options that are left for JupyterLab."""
    parser = argparse.ArgumentParser(
        prog="bayes-lab",
        description="Copy any missing chapters into FOLDER, and open the first in JupyterLab. "
        "No file is ever overwritten.",
        epilog="Other options, such as --no-browser or --port=8890, are passed to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", default="bayes-course", metavar="FOLDER", help="default: %(default)s"
    )
    parser.add_argument("--present", action="store_true", help="show the labs for a projector")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('bayes-lab')}")
    flags = [name for key in LabApp.flags for name in ([key] if isinstance(key, str) else key)]
    ours = ["present", "help", "version", ""]  # the last is a bare --
    arguments, options = parser.parse_known_args(join_values(argv, [*flags, *ours]))
    if any(not option.startswith("-") for option in options):
        parser.error("name one folder, in quotes if it has spaces")
    # JupyterLab overrules the server's first page with its own, so that is the one to set.
    first_page = "--ServerApp.default_url=", "--LabApp.default_url="
    return arguments, [option.replace(*first_page) for option in options]


def join_values(argv: Sequence[str], flags: Collection[str]) -> list[str]:
    """Write `--port 8890` as `--port=8890`, so that 8890 is not taken for the folder."""
    joined: list[str] = []
    for word in argv:
        last = joined[-1] if joined else ""
        waiting = last.startswith("--") and "=" not in last and last[2:] not in flags
        if waiting and not word.startswith("-"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def copy_missing(source: Path, folder: Path) -> int:
    """Copy the files that `folder` lacks. Each arrives whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    files = sorted([*source.glob("*.ipynb"), *source.glob("*.csv")])
    missing = [file for file in files if not os.path.lexists(folder / file.name)]
    with TemporaryDirectory(dir=folder, prefix=".copying-") as scratch:
        for file in missing:
            Path(shutil.copyfile(file, Path(scratch, file.name))).rename(folder / file.name)
    return len(missing)


if __name__ == "__main__":
    main()
