"""Synth definitions and scores for `scsynth -N`, written without SuperCollider's language."""
import struct
from dataclasses import dataclass
from typing import Iterable, Sequence, Union

SCALAR, CONTROL, AUDIO = 0, 1, 2
ADD, MULTIPLY, DIVIDE, ROUND = 0, 2, 4, 19
ABSOLUTE = 5


@dataclass(frozen=True)
class Signal:
    unit: int
    output: int
    rate: int


Input = Union[Signal, float]
Argument = Union[int, float, str, bytes]


def short_text(text: str) -> bytes:
    return bytes([len(text)]) + text.encode()


class SynthDef:
    def __init__(self, name: str, parameters: Sequence[str]) -> None:
        self.name = name
        self.constants: list[float] = []
        self.units: list[bytes] = []
        self.parameters = dict(zip(parameters, self.many("Control", CONTROL, [], len(parameters))))

    def many(self, name: str, rate: int, inputs: Sequence[Input], outputs: int,
             special: int = 0) -> list[Signal]:
        unit = short_text(name) + struct.pack(">biih", rate, len(inputs), outputs, special)
        for given in inputs:
            if isinstance(given, Signal):
                unit += struct.pack(">ii", given.unit, given.output)
            else:
                unit += struct.pack(">ii", -1, len(self.constants))
                self.constants.append(given)
        self.units.append(unit + bytes([rate]) * outputs)
        return [Signal(len(self.units) - 1, index, rate) for index in range(outputs)]

    def one(self, name: str, *inputs: Input, rate: int = AUDIO, special: int = 0) -> Signal:
        return self.many(name, rate, inputs, 1, special)[0]

    def operate(self, operator: int, left: Signal, right: Input) -> Signal:
        rate = max(left.rate, right.rate if isinstance(right, Signal) else SCALAR)
        return self.one("BinaryOpUGen", left, right, rate=rate, special=operator)

    def encoded(self) -> bytes:
        count = len(self.parameters)
        parts = [b"SCgf", struct.pack(">ih", 2, 1), short_text(self.name),
                 struct.pack(f">i{len(self.constants)}f", len(self.constants), *self.constants),
                 struct.pack(f">i{count}fi", count, *[0] * count, count)]
        for index, name in enumerate(self.parameters):
            parts.append(short_text(name) + struct.pack(">i", index))
        return b"".join([*parts, struct.pack(">i", len(self.units)), *self.units, b"\0\0"])


def padded(data: bytes) -> bytes:
    return data + b"\0" * (-len(data) % 4)


def message(path: str, *arguments: Argument) -> bytes:
    tags, body = ",", b""
    for argument in arguments:
        if isinstance(argument, int):
            tags, body = tags + "i", body + struct.pack(">i", argument)
        elif isinstance(argument, float):
            tags, body = tags + "f", body + struct.pack(">f", argument)
        elif isinstance(argument, str):
            tags, body = tags + "s", body + padded(argument.encode() + b"\0")
        else:
            tags, body = tags + "b", body + struct.pack(">i", len(argument)) + padded(argument)
    return padded(path.encode() + b"\0") + padded(tags.encode() + b"\0") + body


def score(timed_messages: Iterable[tuple[float, bytes]]) -> bytes:
    bundles = (b"#bundle\0" + struct.pack(">Qi", round(seconds * 2**32), len(sent)) + sent
               for seconds, sent in timed_messages)
    return b"".join(struct.pack(">i", len(bundle)) + bundle for bundle in bundles)
