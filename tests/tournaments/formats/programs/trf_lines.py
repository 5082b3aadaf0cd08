"""Lines of a TRF file, and a short way to read them."""

from tests.tournaments.formats.programs.samples import NO_OPTIONS
from tournaments.formats.programs import trf

HEADER = "012 Harbour Open\n042 2024/03/23\n"


def player(number, *cells, name="", id="", points=""):
    start = f"001 {number:>4}      {name or f'Player {number}':33}{id:>21}{points:>16}     "
    return start + "".join(f"{cell:>10}" for cell in cells)


def read(*lines, header=HEADER, options=NO_OPTIONS):
    return trf.read("open.trf", header + "\n".join(lines), options)
