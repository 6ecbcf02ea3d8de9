"""Setting Fast DDS up for images, unless the user has set it up already."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

PROFILE = Path(__file__).with_name("large_images.xml")
VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"
_USERS_OWN = (VARIABLE, "FASTDDS_DEFAULT_PROFILES_FILE", "FASTDDS_BUILTIN_TRANSPORTS")
_SOCKET_LIMIT = Path("/proc/sys/net/core/rmem_max")
_MEGABYTE = 1 << 20


@contextlib.contextmanager
def image_transport(sends_megabytes: int, foreign_camera: bool) -> Iterator[None]:
    """A node made in this block can send that much at once, and receive any driver's frames.

    Over shared memory a frame must fit the *sender's* segment, which we cannot enlarge. Over UDP
    it must fit the *receiver's* socket. So where the kernel allows large sockets, we ask for UDP.
    """
    by_udp = foreign_camera and _largest_socket() >= _MEGABYTE
    if not (sends_megabytes or by_udp) or any(map(os.environ.get, _USERS_OWN)):
        yield
        return
    text = PROFILE.read_text().replace(str(32 * _MEGABYTE), str((sends_megabytes or 1) * _MEGABYTE))
    if by_udp:
        buffer = f"<receiveBufferSize>{min(_largest_socket(), 32 * _MEGABYTE)}</receiveBufferSize>"
        udp = "<defaultUnicastLocatorList><locator><udpv4/></locator></defaultUnicastLocatorList>"
        text = text.replace("UDPv4</type>", f"UDPv4</type>{buffer}")
        text = text.replace("</rtps>", f"{udp}</rtps>")
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as file:
        print(text, file=file, flush=True)
        os.environ[VARIABLE] = file.name
        yield


def _largest_socket() -> int:
    return int(_SOCKET_LIMIT.read_text()) if _SOCKET_LIMIT.exists() else 0
