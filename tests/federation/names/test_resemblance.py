import random

from federation.names.resemblance import NameIndex, resemble


def test_index_finds_all_that_a_comparison_with_each_name_does():
    """Every name has the same beginning, so all are in one block."""
    dice = random.Random(1)
    words = ["ann", "anna", "annika", "a", "b", "bo", "boo", "ek", "eck", "lindqvist", "lindkvist"]
    keys = set()
    for _turn in range(350):
        first = dice.choice(["ann", "anna", "an nika", "annika", "annelie"])
        keys.add(
            " ".join([first, *dice.choices(words, k=dice.randrange(4))])[: dice.randint(9, 25)]
        )
    keys = {key.strip() for key in keys}
    index = NameIndex()
    for key in keys:
        index.add(key)
    for key in keys:
        assert set(index.like(key)) == {each for each in keys - {key} if resemble(key, each)}
