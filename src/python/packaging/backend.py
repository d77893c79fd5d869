"""What pip calls to build the wheel: maturin, with the `lifeplane` command added.

maturin puts a module or a program into a wheel, but not both. So it builds one wheel of each, and the
program moves over. The command is then the real binary, which starts at once and handles its own signals.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import maturin
from maturin import (
    build_editable,
    build_sdist,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)
from wheel.wheelfile import WheelFile

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Write the wheel into `wheel_directory`, and return its name."""
    options = maturin.get_maturin_pep517_args(config_settings)
    for_command = {"maturin.build-args": [*options, "--manifest-path", "Cargo.toml", "--bindings", "bin"]}
    with TemporaryDirectory() as folder:
        name = maturin.build_wheel(folder, config_settings)
        command_name = maturin.build_wheel(folder, for_command)
        with (
            WheelFile(Path(folder, name)) as module,
            WheelFile(Path(folder, command_name)) as command,
            WheelFile(Path(wheel_directory, name), "w") as both,
        ):
            for entry in command.infolist():
                if ".data/scripts/" in entry.filename:
                    both.writestr(entry, command.read(entry))
            for entry in module.infolist():
                if entry.filename != module.record_path:
                    both.writestr(entry, module.read(entry))
    return name
