"""The demo's titles and categories."""

from federation.models import Category, Player, Pool, Title, User
from federation.players.awarding import award_title, save_title
from federation.players.categories import add_to_category
from ratings.players.candidates import candidates_among, players_who_reached

WOMEN = {
    "Alma", "Cecília", "Edita", "Greta", "Ilse", "Kaisa", "Maja", "Oľga", "Runa", "Tereza", "Viera",
    "Алёна", "Вера",
}  # fmt: skip


def add_titles(pool: Pool, *, by: User) -> None:
    """Two titles, each awarded to all who have reached it but the latest two."""
    master = Title(short="M", name="Master", precedence=1, pool=pool, rating=1850)
    expert = Title(short="E", name="Expert", precedence=2, pool=pool)
    for title in (master, expert):
        save_title(title, by=by)
    for title in (expert, master):
        for candidate in candidates_among(title, players_who_reached(title)[2:]):
            award_title(candidate.row.player, title, candidate.day, by=by)


def add_categories(*, by: User) -> None:
    players = list(Player.objects.all())
    women = [each for each in players if each.name.split()[0] in WOMEN]
    students = [each for each in players if 2000 <= (each.birth_year or 0) <= 2008]
    add_to_category(Category.objects.create(name="Women"), women, by=by)
    add_to_category(Category.objects.create(name="Students"), students, by=by)
