"""Build the ROS messages into the Python package, with the CMake project that colcon uses."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
AMENT = find_spec("ament_package") if shutil.which(os.environ.get("CXX", "c++")) else None
"""None without a compiler or ROS wheels for this platform; all but the graph works then."""


class MessageDistribution(Distribution):
    """A distribution whose only compiled part is its messages."""

    def has_ext_modules(self) -> bool:
        return AMENT is not None


class BuildMessages(build_ext):
    """Generate `fer_ros.msg` and `fer_ros.srv`, with their libraries beside them."""

    def run(self) -> None:
        package = (ROOT if self.inplace or self.editable_mode else Path(self.build_lib)) / "fer_ros"
        with tempfile.TemporaryDirectory() as scratch:
            prefix = Path(scratch, "install")
            install_with_cmake(Path(scratch, "build"), prefix)
            generated = prefix / "python" / "fer_ros"
            for folder in ("msg", "srv"):
                shutil.rmtree(package / folder, ignore_errors=True)
                unwanted = shutil.ignore_patterns("*.c", "__pycache__")
                shutil.copytree(generated / folder, package / folder, ignore=unwanted)
            for library in (*generated.glob("*.so"), *prefix.glob("lib/*.so")):
                (package / library.name).unlink(missing_ok=True)  # A running graph may map it.
                shutil.copy(library, package)


def install_with_cmake(build: Path, prefix: Path) -> None:
    """Configure, build and install. In an isolated build, ROS does not lie in `sys.prefix`."""
    ros = str(Path(AMENT.origin).parents[4])
    environment = os.environ | {"AMENT_PREFIX_PATH": ros, "CMAKE_PREFIX_PATH": ros}
    options = {
        "BUILD_TESTING": "OFF",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_INSTALL_RPATH": "$ORIGIN",
        "FER_ROS_WHEEL": "ON",
        "PYTHON_INSTALL_DIR": "python",
        "Python3_EXECUTABLE": sys.executable,
    }
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    for arguments in (
        ["-S", ROOT, "-B", build, "-G", "Ninja", "-Wno-dev", *definitions],
        ["--build", build, "--target", "install"],
    ):
        subprocess.run(["cmake", *arguments], env=environment, check=True)


setup(distclass=MessageDistribution, cmdclass={"build_ext": BuildMessages})
