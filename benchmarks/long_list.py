"""Time a very long list, whole, on an installation that is being served."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import django

django.setup()

from benchmarks.history import days_ago
from benchmarks.measuring import seconds
from benchmarks.pages import fixed, insist, meanwhile, read, save_a_player, time_pages, time_visits
from federation.models import Pool


def four_at_once(site: str, addresses: list[str], name: str) -> dict[str, float]:
    """How long the slowest of them takes after a change, and the home page meanwhile."""
    save_a_player()
    with ThreadPoolExecutor(len(addresses)) as threads:
        visits = [threads.submit(seconds, partial(insist, site + each)) for each in addresses]
        rounds = meanwhile(lambda: all(each.done() for each in visits))
        figures = time_pages(
            site, fixed({"home page": "/"}), rounds, f"at worst, {name}", summary=max
        )
        return {name: max(each.result() for each in visits)} | figures


if __name__ == "__main__":
    site, repeats, address = sys.argv[1], int(sys.argv[2]), Pool.objects.get().get_absolute_url()
    slow = {
        "whole list": f"{address}?all=1",
        "CSV": f"{address}?download=csv",
        "XLSX": f"{address}?download=xlsx",
    }
    days = map(days_ago, range(10, 1000))  # Each is new, so that no replay is met again.
    kinds = fixed({"list": address, **slow})
    kinds["list as of a day"] = lambda: f"{address}?as_of={next(days)}"
    figures = time_visits(site, kinds, repeats)
    figures["players on the list"] = len(read(site + slow["CSV"]).splitlines()) - 1
    figures["whole list, MB"] = len(read(site + slow["whole list"])) / 1e6
    figures |= four_at_once(site, [slow["XLSX"]] * 4, "four of the same XLSX")
    different = [*slow.values(), kinds["list as of a day"]()]
    figures |= four_at_once(site, different, "one of each at once")
    print(json.dumps(figures))
