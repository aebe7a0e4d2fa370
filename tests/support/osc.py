"""An OSC receiver on a loopback port of the test's own, standing in for SuperDirt."""
import socket
import struct
import threading
import time
from dataclasses import dataclass

SECONDS_FROM_1900_TO_1970 = 2208988800


@dataclass
class Message:
    path: str
    tags: str
    arguments: list
    timetag: float  # seconds since 1970; None outside a bundle
    arrived: float

    @property
    def controls(self):
        return dict(zip(self.arguments[::2], self.arguments[1::2]))

    @property
    def types(self):
        return dict(zip(self.arguments[::2], self.tags[1::2]))


def take_text(data):
    end = data.index(b"\0")
    return data[:end].decode(), data[end + 4 - end % 4:]


def encode(path, *arguments):
    """A message of texts, integers and floats."""
    def text(string):
        data = string.encode()
        return data + b"\0" * (4 - len(data) % 4)
    tags = "".join({str: "s", int: "i", float: "f"}[type(argument)] for argument in arguments)
    return text(path) + text("," + tags) + b"".join(
        text(argument) if tag == "s" else struct.pack(">" + tag, argument)
        for tag, argument in zip(tags, arguments))


def decode(data, arrived, timetag=None):
    """The messages of a packet."""
    if data.startswith(b"#bundle\0"):
        seconds, fraction = struct.unpack(">II", data[8:16])
        data = data[16:]
        while data:
            end = 4 + struct.unpack(">i", data[:4])[0]
            yield from decode(data[4:end], arrived,
                              seconds - SECONDS_FROM_1900_TO_1970 + fraction / 2**32)
            data = data[end:]
        return
    path, data = take_text(data)
    tags, data = take_text(data)
    arguments = []
    for tag in tags[1:]:
        argument, data = (take_text(data) if tag == "s"
                          else (struct.unpack(">" + tag, data[:4])[0], data[4:]))
        arguments.append(argument)
    yield Message(path, tags[1:], arguments, timetag, arrived)


class Receiver:
    """It listens until the test case ends. Give `address` to --dirt or --osc."""

    def __init__(self, case, answers=True):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        self.socket.bind(("127.0.0.1", 0))
        self.address = "%s:%d" % self.socket.getsockname()
        self.answers = answers
        self.messages = []
        self.caught_up = threading.Event()
        self.listener = threading.Thread(target=self.listen)
        self.listener.start()
        case.addCleanup(self.close)

    def listen(self):
        while True:
            data, sender = self.socket.recvfrom(65536)
            if data == b"close":
                return
            if data == b"catch up":
                self.caught_up.set()
                continue
            for message in decode(data, time.time()):
                self.messages.append(message)
                if message.path == "/dirt/handshake" and self.answers:
                    self.socket.sendto(encode("/dirt/handshake/reply"), sender)

    def heard(self, path="/dirt/play"):
        """The messages to that path that have been sent so far."""
        self.caught_up.clear()
        self.socket.sendto(b"catch up", self.socket.getsockname())
        self.caught_up.wait(10)
        return [message for message in self.messages if message.path == path]

    def close(self):
        self.socket.sendto(b"close", self.socket.getsockname())
        self.listener.join()
        self.socket.close()
