import ipaddress
import socket
from types import SimpleNamespace

import pytest
from django.utils import translation

from sitecontent.importing import run_import
from sitecontent.importing.web import polite_client
from sitecontent.importing.web.site_reader import read_site

from .apis import WordPress, Zendesk
from .site import Site

PUBLIC = "93.184.216.34"


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """No name is looked up and no packet leaves loopback, whatever the code under test does.

    `names` maps a host to its successive answers. PUBLIC is wired to loopback, and any other address is refused.
    """
    fake = SimpleNamespace(names={"localhost": [["127.0.0.1"]]}, dialled=[], public=PUBLIC)
    connect = socket.socket.connect

    def resolve(host, port, *args, **kwargs):
        answers = fake.names.get(host, [[host]])
        try:
            found = [ipaddress.ip_address(each) for each in (answers.pop(0) if len(answers) > 1 else answers[0])]
        except ValueError:
            raise socket.gaierror(host) from None
        families = {4: socket.AF_INET, 6: socket.AF_INET6}
        return [(families[each.version], socket.SOCK_STREAM, 6, "", (str(each), int(port or 0))) for each in found]

    def dial(self, address):
        if self.family == socket.AF_UNIX:
            return connect(self, address)
        fake.dialled.append(address[0])
        if address[0] not in (PUBLIC, "127.0.0.1"):
            raise ConnectionRefusedError
        return connect(self, ("127.0.0.1", address[1]))

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", dial)
    return fake


@pytest.fixture(autouse=True)
def english():
    with translation.override("en"):
        yield


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The crawler's pauses, on a clock that only they move."""
    slept = []
    monkeypatch.setattr(polite_client, "sleep", slept.append)
    monkeypatch.setattr(polite_client, "monotonic", lambda: 1000 + sum(slept))
    return slept


@pytest.fixture
def site():
    served = Site()
    yield served
    served.close()


@pytest.fixture
def crawl(db):
    def run(address, allow_private=True, dry_run=False, overwrite=False, **chosen):
        items = read_site(address, allow_private=allow_private, dry_run=dry_run, options=chosen)
        return run_import(items, dry_run=dry_run, overwrite=overwrite)

    return run


@pytest.fixture
def wordpress(site):
    return WordPress(site)


@pytest.fixture
def zendesk(site):
    return Zendesk(site)
