import json
import re
import shutil
import socket
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.deploy.running import SHIPPED_FOLDERS
from tests.sitecontent.pdf.reading import SAMPLES

from .installed import Terminal
from .manual import samples

pytestmark = pytest.mark.wheel


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def printed(site):
    return dict(re.findall(r"^  ([\w ]+): +(.*)", site.log.read_text(), re.MULTILINE))


def test_the_wheel_holds_every_file_of_the_packages_and_no_config(repository, wheel):
    tracked = repository.run(f"git ls-files -z {' '.join(SHIPPED_FOLDERS)}").stdout.split("\0")[:-1]
    shipped = {name for name in contents(wheel) if ".dist-info/" not in name}
    assert shipped == {re.sub("^(config/|(?=templates/|static/))", "sandy_site/", name) for name in tracked}
    assert {"sandy/spend/ceilings/check.lua", "sandy/locale/he/LC_MESSAGES/django.mo", "sandy_site/asgi.py"} <= shipped


def test_the_sdist_builds_the_same_wheel_and_holds_no_secret(repository, wheel, tmp_path):
    sdist = next(wheel.parent.glob("*.tar.gz"))
    repository.run(f"uv build --quiet --wheel {sdist} --out-dir {tmp_path}")
    assert contents(tmp_path / wheel.name) == contents(wheel)
    with tarfile.open(sdist) as archive:
        assert not [name for name in archive.getnames() if name.endswith(".env")]


def test_the_manuals_commands_install_it_from_a_local_git_url(repository, pinned, tmp_path):
    ((_, install),) = samples("start/first-run.md", "Installing the package")
    terminal = Terminal(tmp_path, Path(sys.executable).parent)
    result = terminal.run(f"{install}\nsandy --help", SANDY_REPO=repository.folder.as_uri(), **pinned)
    assert "start" in result.stdout and "manage" in result.stdout


def test_sandy_start_answers_from_the_sample_with_a_link_that_opens(ready_site):
    _, site = ready_site
    done = site.ask("איך משנים את שם השולח?").done
    assert done["outcome"] == "quoted"
    assert site.http.get(done["sources"][0]["url"]).status_code == 200


def test_the_printed_script_tag_and_the_sites_styles_load(ready_site):
    _, site = ready_site
    addresses = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', printed(site)["Script tag"] + site.http.get("/").text)
    assert len(addresses) > 2
    assert {site.http.get(address).status_code for address in addresses} == {200}


def test_the_printed_login_opens_every_admin_screen_in_hebrew(ready_site):
    _, site = ready_site
    site.submit("/admin/login/", username="admin", password=printed(site)["Password"].split()[0])
    count, broken = site.broken_screens("/admin/")
    assert count > 10 and broken == []
    assert "סנדי" in site.http.get("/admin/").text


def test_hints_name_the_installed_command(ready_site):
    terminal, site = ready_site
    assert printed(site)["New password"] == "sandy manage changepassword admin"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = terminal.run(f"sandy start --port {taken.getsockname()[1]}", succeeds=False)
    assert "`sandy start --port N`" in busy.stderr


def test_the_manuals_manage_commands_reach_the_running_site(ready_site):
    terminal, site = ready_site
    result = terminal.run(samples("start/first-run.md", "Running the installed package")[1][1])
    assert "שם השולח" in result.stdout and "/articles/" in result.stdout
    assert site.http.get("/sandy/api/config", headers={"Origin": "https://shop.example"}).status_code == 200


def test_the_content_apis_how_to_gives_what_it_shows_and_sandy_answers_from_it(ready_site):
    terminal, site = ready_site
    blocks = samples("reference/content-api.md")
    script = "echo\n".join(text for language, text in blocks if language == "sh").replace("8000", site.port)
    lines = terminal.run(script).stdout.splitlines()
    shown = [json.loads(text) for language, text in blocks if language == "json"]
    assert [json.loads(line) for line in lines[2:4]] == shown
    assert "משמונה עד ארבע" in site.ask("מה שעות הפתיחה של הקבלה?").done["text"]
    assert "/api/content/batch" in (terminal.folder / "openapi.yaml").read_text()


def test_sandy_start_imports_a_source_and_answers_from_it(programs, tmp_path):
    article = {"key": "parking", "title": "חניה לאורחים", "body": "החניה לאורחים נמצאת בקומה מינוס שתיים."}
    (tmp_path / "help.jsonl").write_text(json.dumps(article))
    with Terminal(tmp_path, programs).serving("sandy start help.jsonl --port 8000") as site:
        assert "מינוס שתיים" in site.ask("איפה החניה לאורחים?").done["text"]


def test_the_site_its_admin_and_its_api_run_with_sandy_removed(repository, tmp_path):
    """On the development environment, where no `sandy` is installed."""
    for name in set(SHIPPED_FOLDERS) - {"sandy"}:
        shutil.copytree(repository.folder / name, tmp_path / name)
    terminal = Terminal(tmp_path, Path(sys.executable).parent)
    terminal.run(
        """sed -i "/^# Sandy's part/,$ d" config/settings.py
        sed -i '/sandy/d' config/urls.py templates/sitecontent/base.html
        sed -i '/^from sandy/d; s/with_sandy//' config/asgi.py"""
    )
    terminal.run("python -c 'import sandy'", succeeds=False)
    with terminal.serving("python -m config start --port 8000") as site:
        page = site.http.get("/articles/pricing/")
        assert page.status_code == 200 and "widget.js" not in page.text
        site.submit("/admin/login/", username="admin", password=printed(site)["Password"].split()[0])
        count, broken = site.broken_screens("/admin/")
        assert count > 2 and broken == []
        token = terminal.run("python -m config manage drf_create_token admin").stdout.split()[2]
        headers = {"Authorization": f"Token {token}"}
        assert site.http.delete("/api/content/articles/guide:pricing", headers=headers).status_code == 204


def test_the_installed_package_starts_its_pdf_reader(ready_site):
    terminal, _ = ready_site
    assert "תנאי השירות" in terminal.run(f"sandy manage content_import --dry-run {SAMPLES}/visual.pdf").stdout
