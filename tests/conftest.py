import pytest
from django.test import Client
from hypothesis import settings

from federation.models import Role, User
from tests.installation import PASSWORD
from tests.office import make_pool
from tests.servers import MailServer, Postgres

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def pool(db):
    return make_pool("elo", tournaments="games")


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def smtp(mail, settings):
    """The real mail server, with this process sending to it."""
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mail.port
    return mail


def account(username, role, **details):
    user = User(username=username, role=role, email=f"{username}@example.invalid", **details)
    user.set_password(PASSWORD)
    user.save()
    user.client = Client()
    user.client.force_login(user)
    return user


@pytest.fixture
def director(db):
    return account("director", Role.DIRECTOR)


@pytest.fixture
def stranger(db):
    """A director who has nothing to do with the tournament."""
    return account("stranger", Role.DIRECTOR)


@pytest.fixture
def trusted(db):
    return account("trusted", Role.DIRECTOR, trusted=True)


@pytest.fixture
def officer(db):
    return account("officer", Role.OFFICER)


@pytest.fixture
def admin(db):
    return account("admin", Role.ADMIN)
