import pytest
from django.utils import timezone

from tests.office import command, make_pool, send, send_players

GAMES = """
    Spring Open,2020-01-05,1,Jan Åberg,400,Mary O'Dell,300
    Spring Open,2020-01-05,1,Алёна Зимородова,520,=Bo Ek,300
    Autumn Cup,2020-09-05,1,Jan Åberg,350,Mary O'Dell,350
    Autumn Cup,2020-09-05,2,Jan Åberg,450,Алёна Зимородова,440
"""


@pytest.fixture
def pool(db):
    pool = make_pool("elo", tournaments="games", age_groups="U18 0-17")
    born = timezone.now().year - 15
    send_players(
        f"""
        id,name,club,country,birth_year,aliases
        1,Jan Åberg,Eastmere,SWE,,Janne Bergis
        2,Mary O'Dell,Saltholm,IRL,{born},
        3,Алёна Зимородова,Eastmere,,,
        4,=Bo Ek,Saltholm,SWE,,
        5,Jan Unplayed,Hidden Club,,,
        """
    )
    send(pool, GAMES)
    command("recalculate")
    return pool
