from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.office import command, make_pool, send, send_players

PUBLIC_LISTS = [
    "/",
    "/ratings/elo/",
    "/ratings/elo/?as_of=2021-01-01",
    "/ratings/elo/lists/",
    "/tournaments/",
    "/tournaments/?pool=elo&year=2020",
    "/clubs/",
    "/clubs/1/",
    "/ratings/elo/?sort=name&club=A",
    "/ratings/elo/lists/2020-02-28/",
    "/ratings/elo/recalculations/",
    "/ratings/elo/statistics/",
    "/search/?q=ann",
    "/sitemap.xml",
    "/sitemap-pages-1.xml",
    "/sitemap-players-1.xml",
    "/sitemap-tournaments-1.xml",
    "/players/1/",
    "/players/1/games/",
    "/players/1/versus/2/",
    "/players/1/feed.atom",
]
STAFF_LISTS = [
    "/desk/",
    "/desk/runs/",
    "/office/players/",
    "/office/clubs/",
    "/office/imports/",
    "/office/log/",
    "/office/accounts/",
    "/office/duplicates/",
    "/office/lists/",
    "/office/pools/",
]


def test_list_pages_ask_no_more_queries_for_more_rows(admin):
    pool = make_pool("elo")
    counts = []
    for days in ([1, 2, 3], [4, 5, 6, 7]):
        for day in days:
            last = "abcdefgh"[day] * 4
            send_players(
                f"id,name,club\n1,Ann,A\n2,Bo,A\n1{day},Ann {last},A\n2{day},Anne {last},C{day}"
            )
            rows = f"""
                tournament,T,2020-01-0{day},1,40{day},1{day},300
                tournament,T,2020-01-0{day},2,40{day},2{day},300
                match,,2020-02-0{day},1,50{day},2,300
            """
            header = "kind,tournament,date,id1,score1,id2,score2"
            send(pool, rows, header=header)
            send(pool, f"match,,2020-03-0{day},1,{day},2,0", header=header, approve=False)
            command("publish_list", "--pool", "elo", "--date", f"2020-02-1{day}")
        command("publish_list", "--pool", "elo", "--date", "2020-02-28", "--reason", "More games")
        command("publish_list", "--pool", "elo", "--date", "2020-02-28", "--reason", "Again")
        club = admin.client.get("/players/1/").context["player"].club.get_absolute_url()
        counts.append({})
        for address in PUBLIC_LISTS + STAFF_LISTS:
            with CaptureQueriesContext(connection) as queries:
                assert admin.client.get(address.replace("/clubs/1/", club)).status_code == 200
            counts[-1][address] = len(queries)
    assert counts[0] == counts[1]
