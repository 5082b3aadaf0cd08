"""FIDE's player list, with invented players."""

import io
import zipfile

START = f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit OTit           "
MONTHLY = START + "FOA JAN25 Gms K  B-day Flag"


def line(number, name, federation, figures, titles="", width=19):
    return f"{number:<15}{name:60} {federation} M   {'':10}{titles:{width}}{figures}"


VERA = line(90000001, "Ålund, Vera", "SWE", "2105  7   20 1990  w")
OTTO = line(90000002, "Swe, Otto", "SVK", "1800  0   40 0000  i")
LIST = f"{MONTHLY}\n{OTTO}\n{VERA}\n"


def zipped(content, *others):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("list.txt", *others):
            archive.writestr(name, content)
    return buffer.getvalue()
