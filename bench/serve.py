"""Measures `rotor serve` on loopback: python3 bench/serve.py [ROTOR] [SECONDS]

The viewers count what they are sent and decode nothing, so a browser's drawing is not in these figures.
"""

import asyncio
import json
import os
import statistics
import struct
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

TISSUE = (0.47, 0.48)  # shares of the picture
TILE = (320, 224)


class Viewer:
    """As much of a WebSocket as Rotor needs, since a cluster's Python may have no library for one."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.pictures = self.bytes = 0
        self.bits_a_second = float("inf")
        self.tissue_changed = asyncio.Event()
        self.task = asyncio.create_task(self.watch())

    @staticmethod
    async def join(address: str) -> "Viewer":
        url = urlsplit(address)
        reader, writer = await asyncio.open_connection(url.hostname, url.port, limit=1 << 22)
        writer.write(
            f"GET {url.path}socket HTTP/1.1\r\nHost: {url.netloc}\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        await reader.readuntil(b"\r\n\r\n")
        return Viewer(reader, writer)

    def send(self, text: str) -> None:
        size = bytes([0x80 | len(text)]) if len(text) < 126 else struct.pack(">BH", 0xFE, len(text))
        self.writer.write(b"\x81" + size + bytes(4) + text.encode())

    def press(self, key: str, code: str) -> None:
        for down in (True, False):
            self.send(json.dumps({"type": "key", "key": key, "code": code, "down": down, "repeat": False}))

    def point(self, buttons: int) -> None:
        self.send(json.dumps({"type": "pointer", "x": TISSUE[0], "y": TISSUE[1], "touch": False, "buttons": buttons}))

    async def watch(self) -> None:
        while True:
            kind, size = await self.reader.readexactly(2)
            if size >= 126:
                size = int.from_bytes(await self.reader.readexactly(2 if size == 126 else 8), "big")
            message = await self.reader.readexactly(size)
            if kind != 0x82:
                continue
            await asyncio.sleep(8 * size / self.bits_a_second)
            self.pictures += 1
            self.bytes += size
            self.send("seen")
            if shows_tissue(message):
                self.tissue_changed.set()

    def leave(self) -> None:
        self.task.cancel()
        self.writer.close()


def shows_tissue(picture: bytes) -> bool:
    width, height = struct.unpack_from("<ii", picture)
    at = 8
    while at < len(picture):
        left, top, size = struct.unpack_from("<iii", picture, at)
        if 0 <= TISSUE[0] * width - left < TILE[0] and 0 <= TISSUE[1] * height - top < TILE[1]:
            return True
        at += 12 + size
    return False


async def report(title: str, viewers: list[Viewer], seconds: float) -> None:
    await asyncio.sleep(1)
    for viewer in viewers:
        viewer.pictures = viewer.bytes = 0
    await asyncio.sleep(seconds)
    pictures = statistics.median(viewer.pictures for viewer in viewers)
    size = statistics.median(viewer.bytes for viewer in viewers)
    print(
        f"{title}: {pictures / seconds:.1f} pictures/s of {size / max(pictures, 1) / 1e3:.0f} kB, "
        f"{8e-6 * size / seconds:.1f} Mbit/s",
        flush=True,
    )


async def report_clicks(title: str, presenter: Viewer) -> None:
    """On a paused tissue at rest, where nothing but the stimulus changes the pointer's tile."""
    delays = []
    presenter.point(0)
    for _ in range(7):
        presenter.press("r", "KeyR")
        await asyncio.sleep(1)
        presenter.tissue_changed.clear()
        start = time.perf_counter()
        presenter.point(1)
        await presenter.tissue_changed.wait()
        delays.append(1e3 * (time.perf_counter() - start))
        presenter.point(0)
    print(f"{title}: median {statistics.median(delays):.0f} ms, longest {max(delays):.0f} ms", flush=True)


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


async def measure(addresses: list[str], pid: int, seconds: float) -> None:
    presenter = await Viewer.join(addresses[0])
    while presenter.pictures < 5:
        await asyncio.sleep(0.1)
    await report("Fibrillation", [presenter], seconds)
    presenter.bits_a_second = 1e7
    await asyncio.sleep(3)
    await report("The same at 10 Mbit/s", [presenter], seconds)
    presenter.bits_a_second = float("inf")
    await asyncio.sleep(5)

    alone = resident_megabytes(pid)
    hall = [await Viewer.join(addresses[1]) for _ in range(100)]
    memory = []
    for title, viewers in (("Each of 100 viewers", hall), ("The presenter beside them", [presenter])):
        await report(title, viewers, seconds)
        memory.append(resident_megabytes(pid))
    for viewer in hall:
        viewer.bits_a_second = 1e6
    await report("The presenter beside 100 at 1 Mbit/s", [presenter], seconds)
    memory.append(resident_megabytes(pid))
    print(f"Resident memory: {alone:.0f} MB alone, then {', '.join(f'{size:.0f}' for size in memory)} MB with 100")
    for viewer in hall:
        viewer.leave()

    presenter.press("1", "Digit1")
    presenter.press(" ", "Space")
    await asyncio.sleep(2)
    await report("Paused", [presenter], seconds)
    await report_clicks("From a click to its picture", presenter)
    presenter.bits_a_second = 1e7
    await report_clicks("The same at 10 Mbit/s", presenter)
    presenter.leave()


async def main(rotor: str = str(Path(__file__).parent.parent / "build/rotor"), seconds: str = "10") -> None:
    with tempfile.TemporaryDirectory() as home:
        server = await asyncio.create_subprocess_exec(
            rotor, "serve", "--size", "1920x1080",
            stdout=asyncio.subprocess.PIPE, env={**os.environ, "XDG_CONFIG_HOME": home},
        )
        assert server.stdout is not None
        try:
            addresses = [(await server.stdout.readline()).decode().split()[1] for _ in range(2)]
            first = await Viewer.join(addresses[0])
            await asyncio.sleep(3 * float(seconds))  # until it fibrillates, and its history has stopped growing
            first.leave()
            await asyncio.wait_for(measure(addresses, server.pid, float(seconds)), 120 + 8 * float(seconds))
        finally:
            server.terminate()
            await server.wait()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
