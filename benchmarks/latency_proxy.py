"""A loopback TCP proxy that adds a 50 ms round trip. Arguments: LISTEN_PORT UPSTREAM_PORT pairs."""

import asyncio
import contextlib
import sys
from functools import partial
from itertools import batched

ONE_WAY_DELAY_SECONDS = 0.025


async def forward_with_delay(reader, writer):
    def write_chunk(chunk):
        if not writer.is_closing():
            writer.write(chunk)

    loop = asyncio.get_running_loop()
    with contextlib.suppress(ConnectionError):
        while chunk := await reader.read(1 << 20):
            loop.call_later(ONE_WAY_DELAY_SECONDS, write_chunk, chunk)
    loop.call_later(ONE_WAY_DELAY_SECONDS, writer.close)


async def handle_connection(upstream_port, reader, writer):
    upstream_reader, upstream_writer = await asyncio.open_connection("127.0.0.1", upstream_port)
    await asyncio.gather(
        forward_with_delay(reader, upstream_writer), forward_with_delay(upstream_reader, writer)
    )


async def run_proxies(ports):
    for listen_port, upstream_port in batched(ports, 2, strict=True):
        handler = partial(handle_connection, upstream_port)
        await asyncio.start_server(handler, "127.0.0.1", listen_port)
    await asyncio.Event().wait()


asyncio.run(run_proxies(map(int, sys.argv[1:])))
