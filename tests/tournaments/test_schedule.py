import datetime as dt

from federation.models import Pool
from tournaments.formats.records import Event, SectionRecord
from tournaments.schedule import slot_of


def test_stage_on_a_day_of_its_own_does_not_take_its_leagues_time():
    day = dt.date(2020, 1, 5)
    league = Event("League", dt.date(2020, 3, 1), dt.time(19))
    morning = slot_of(Pool(), Event("Cup", day, dt.time(10)), SectionRecord())
    stage = slot_of(Pool(), league, SectionRecord(date=day))
    assert stage < morning
    assert stage.unordered_with(morning)
