"""Makes the fuzz targets' seeds from the project's own tests.

Usage: seeds.py SPIRV-HONE FOLDER. It fills FOLDER/modules with modules, and FOLDER/trials with the
same behind the flags to run on them, as trial.h describes.
"""

import pathlib
import re
import shutil
import subprocess
import sys

FLAGS_BYTES = 128
MAX_MODULE_BYTES = 12000
STAGES = {".comp", ".vert", ".frag", ".geom", ".tesc", ".tese"}


def recipes(hone: str, source: pathlib.Path, output: pathlib.Path):
    """Yields each command that makes a module of the source, with the flags that suit it."""
    if source.suffix == ".spvasm":
        flags = re.search(r"^; flags: (.*)$", source.read_text(errors="replace"), re.MULTILINE)
        yield [hone, "--skip-validation", source, "-o", output], flags[1] if flags else "-O"
    elif source.suffix in STAGES and shutil.which("glslangValidator"):
        for debug in ("-V", "-gV"):
            options = [debug, "-V", "--target-env", "vulkan1.1"]
            yield ["glslangValidator", *options, source, "-o", output], "-O"


def main() -> None:
    hone, folder = sys.argv[1], pathlib.Path(sys.argv[2])
    for kind in ("modules", "trials"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    output = folder / "latest.spv"
    for source in sorted(pathlib.Path("tests").rglob("*")):
        for number, (command, flags) in enumerate(recipes(hone, source, output)):
            # Some cases are invalid on purpose.
            if subprocess.run(command, capture_output=True).returncode != 0:
                continue
            module = output.read_bytes()
            if len(module) <= MAX_MODULE_BYTES:
                name = f"{source.parent.name}-{source.name}-{number}"
                line = flags.encode()[:FLAGS_BYTES - 1].ljust(FLAGS_BYTES - 1) + b"\n"
                (folder / "modules" / name).write_bytes(module)
                (folder / "trials" / name).write_bytes(line + module)


if __name__ == "__main__":
    main()
