"""A file that holds the names given, for the tests of encodings."""


def trf(names):
    lines = ["012 Open"]
    for number, name in enumerate(names, 1):
        opponent, cell = (number + 1, "w 1") if number % 2 else (number - 1, "b 0")
        player = f"001 {number:4}      {name:33} 1800 SWE".ljust(89)
        lines.append(player + f"  {opponent:4} {cell}" * 9)
    return "\n".join(lines)
