from argparse import ArgumentParser
from typing import Any

from federation.accounts.forms import TokenForm
from federation.accounts.tokens import add_token
from federation.management.base import OfficeCommand, find_pool


class Command(OfficeCommand):
    help = "Make a token with which a program sends results to one pool, and print it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="what the log calls it")
        parser.add_argument("--pool", metavar="SLUG", required=True)
        parser.add_argument("--trusted", action="store_true", help="rate its games at once")

    def handle(self, name: str, pool: str, trusted: bool, **options: Any) -> None:
        name = TokenForm.base_fields["name"].clean(name)
        self.stdout.write(add_token(find_pool(pool), name, trusted=trusted, by=None))
