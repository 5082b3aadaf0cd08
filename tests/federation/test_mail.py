"""A real site sends an invitation to a real mail server, which insists on TLS and a sign-in."""

import email
import email.policy
import re
import ssl
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.installation import ADD_ACCOUNTS, MIGRATE, Installation, Visitor, fetch
from tests.servers import Certificate, free_port

pytestmark = [pytest.mark.server, pytest.mark.filterwarnings("ignore:::aiosmtpd")]

USER, SECRET = "office@example.invalid", "s/e#c?r@e:t+$"


class Mailbox:
    def __init__(self):
        self.letters, self.sign_ins = [], []

    def sign_in(self, server, session, envelope, mechanism, given):
        self.sign_ins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=self.sign_ins[-1] == (USER, SECRET), handled=False)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mail_server(scheme, certificate):
    mailbox, context = Mailbox(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate.with_key)
    tls = {
        "smtp+tls": {"tls_context": context, "require_starttls": True},
        # aiosmtpd counts only STARTTLS as TLS.
        "smtp+ssl": {"ssl_context": context, "auth_require_tls": False},
    }[scheme]
    mailbox.port = free_port()
    server = Controller(
        mailbox, "127.0.0.1", mailbox.port, authenticator=mailbox.sign_in, auth_required=True, **tls
    )
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()


def installation(folder, scheme, mailbox, certificate, secret=SECRET):
    return Installation(
        folder,
        EMAIL_URL=f"{scheme}://{USER}:{secret}@127.0.0.1:{mailbox.port}",
        RATINGDESK_MAIL_FROM="ratings@example.invalid",
        SSL_CERT_FILE=str(certificate.authority),
    ).prepare(MIGRATE, ADD_ACCOUNTS)


def invite(site):
    details = {"username": "žofia", "email": "zofia@example.invalid", "role": 1, "is_active": "on"}
    Visitor(site, "admin").post("/office/accounts/new/", **details)


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_invitation_arrives_and_its_link_works(tmp_path, scheme):
    certificate = Certificate(tmp_path, "127.0.0.1")
    with (
        mail_server(scheme, certificate) as mailbox,
        installation(tmp_path, scheme, mailbox, certificate).serving() as site,
    ):
        invite(site)
        [letter] = mailbox.letters
        assert (letter["From"], letter["To"]) == (
            "ratings@example.invalid",
            "zofia@example.invalid",
        )
        link = re.search(r"http\S+", letter.get_content())[0]
        assert "Your username is žofia." in fetch(link).read().decode()
    assert mailbox.sign_ins == [(USER, SECRET)]


@pytest.mark.parametrize(
    ("name", "secret", "gets_a_password"),
    [("mail.example", SECRET, False), ("127.0.0.1", "wrong", True)],
    ids=["another's certificate", "a wrong password"],
)
def test_mail_that_cannot_go_safely_is_not_sent(tmp_path, name, secret, gets_a_password):
    certificate = Certificate(tmp_path, name)
    with (
        mail_server("smtp+tls", certificate) as mailbox,
        installation(tmp_path, "smtp+tls", mailbox, certificate, secret).serving() as site,
    ):
        invite(site)
    assert (mailbox.letters, bool(mailbox.sign_ins)) == ([], gets_a_password)
