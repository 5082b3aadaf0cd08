"""What a director does with an entry list, and what pairing programs do with its files."""

import re
import uuid

from django.urls import reverse

from ratings.seeding.seeds import Seeding
from tournaments.models import EntryList

DAY = "2020-03-07"


def list_form(pool, names, **fields):
    return {
        "name": "Spring",
        "day": DAY,
        "pool": pool.pk,
        "names": names,
        "key": uuid.uuid4(),
        **fields,
    }


def seed(user, pool, names, query="", **fields):
    response = user.client.post(reverse("new_entry_list") + query, list_form(pool, names, **fields))
    assert response.status_code == 302, response.context["form"].errors
    return EntryList.objects.latest("pk")


def who(entry_list):
    """In the order of seeds: a player's id, a newcomer's name after +, a doubtful one after ?."""
    found = []
    for each in (seed.entered for seed in Seeding(entry_list).seeds):
        found.append(each.player.public_id if each.player else "?+"[each.is_newcomer] + each.name)
    return found


def settle(user, entry_list, name, answer):
    """Choose for a doubtful name the option whose text has these words."""
    address = entry_list.get_absolute_url()
    sets = re.findall(r"<fieldset.*?</fieldset>", user.client.get(address).text, re.DOTALL)
    own = next(each for each in sets if f"<legend>{name} " in each)
    options = re.findall(r'<label><input type="radio" name="(.*?)" value="(.*?)"(.*)', own)
    [data] = [{field: value} for field, value, text in options if answer in text]
    return user.client.post(address, {"do": "settle", **data}, follow=True)


def file_of(user, entry_list, kind):
    response = user.client.post(entry_list.get_absolute_url(), {"file": kind})
    assert "attachment" in response["Content-Disposition"]
    return response.content


def _opponent(number, count):
    """1 meets 2, 3 meets 4, and one who is left over has a bye."""
    other = number + 1 if number % 2 else number - 1
    return other if other <= count else 0


def played_in_tsh(content, encoding="utf-8"):
    """A round in which the odd numbers win. As in tsh, a name ends at its first number."""
    lines, played = content.decode(encoding).rstrip().split("\n"), ""
    for number, line in enumerate(lines, 1):
        name, rating = re.fullmatch(r"(.+?\S)\s+(\d+)[\d\s]*;\s*", line).groups()
        opponent, score = _opponent(number, len(lines)), 410 if number % 2 else 380
        played += f"{name:<22} {rating:>5} {opponent}; {score}; board {(number + 1) // 2}\n"
    return played.encode(encoding)


def played_in_trf(content):
    lines = content.decode().splitlines()
    count = sum(line.startswith("001") for line in lines)
    for index, line in enumerate(lines):
        if line.startswith("001"):
            number = int(line[4:8])
            opponent = _opponent(number, count)
            cell = f"{opponent:>4} {'w 1' if number % 2 else 'b 0'}" if opponent else "0000 - U"
            lines[index] = f"{line[:80]}{number % 2:>4.1f}{line[84:89]}  {cell}"
    return "\r\n".join(lines).encode()
