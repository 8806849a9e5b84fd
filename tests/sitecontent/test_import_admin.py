import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from celery import Celery
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

import sandy_background
from sitecontent.importing import Draft, import_jobs, run_import
from sitecontent.models import Article
from sitecontent.models.imports import ImportJob, UploadPart

pytestmark = pytest.mark.django_db(transaction=True)
ADD = "/admin/sitecontent/importjob/add/"
TABLE = "שאלה,תשובה\nמתי פתוח?,בבוקר\n<script>x</script>,בערב\nריקה,\n".encode()


def upload(content=TABLE, name="שאלות.csv"):
    return SimpleUploadedFile(name, content)


def finished(client, response):
    for thread in threading.enumerate():
        if thread.name == import_jobs.run_job.name:
            thread.join(60)
    return client.get(response.url)


def waiting_job(**fields):
    job = ImportJob.objects.create(source="a.csv", is_upload=True, language="he", **fields)
    job.parts.create(data=TABLE)
    return job


def test_an_upload_is_imported_in_the_background_and_reported(admin_client, monkeypatch):
    monkeypatch.setattr(import_jobs, "MB", 7)  # so that it is stored in many parts
    page = finished(admin_client, admin_client.post(ADD, {"upload": upload()})).text
    assert Article.objects.count() == 2
    assert "מתי פתוח?" in page
    assert "שאלות.csv, שורה 4" in page
    assert "<script>x" not in page
    assert not UploadPart.objects.exists()
    assert "מאמרים חדשים: 2" in admin_client.get("/admin/sitecontent/importjob/").text


def test_a_dry_run_saves_nothing_until_it_is_confirmed(admin_client):
    started = admin_client.post(ADD, {"upload": upload(), "dry_run": "on"})
    assert "row:מתי-פתוח" in finished(admin_client, started).text
    assert not Article.objects.exists()
    finished(admin_client, admin_client.post(started.url))
    assert Article.objects.count() == 2


def test_a_failed_import_says_why(admin_client):
    assert "זה לא קובץ ZIP" in finished(admin_client, admin_client.post(ADD, {"upload": upload(name="a.zip")})).text


def test_an_address_from_admin_is_not_trusted(admin_client, monkeypatch):
    asked = []
    monkeypatch.setattr("sitecontent.importing.readers.read_site", lambda *args, **options: asked.append(options) or [])
    finished(admin_client, admin_client.post(ADD, {"address": "https://help.invalid/"}))
    assert asked == [{"allow_private": False, "dry_run": False, "options": {}}]


@pytest.mark.parametrize("form", [{}, {"address": "articles.csv"}, {"upload": "a.odt"}, {"upload": "big.csv"}])
def test_a_bad_source_is_an_error_on_the_form(admin_client, monkeypatch, form):
    if "upload" in form:
        monkeypatch.setattr(import_jobs, "MAX_UPLOAD_BYTES", 10 if "big" in form["upload"] else 1000)
        form = {"upload": upload(name=form["upload"])}
    assert admin_client.post(ADD, form).context["form"].errors
    assert not ImportJob.objects.exists()


def test_with_a_broker_the_task_carries_only_an_id_and_the_upload_waits_in_the_database(admin_client, monkeypatch):
    app, sent = Celery(set_as_current=False, broker="redis://broker.invalid"), []
    monkeypatch.setattr(app, "send_task", lambda name, args, **options: sent.append((name, args)))
    monkeypatch.setattr(sandy_background, "celery_app", app)
    assert finished(admin_client, admin_client.post(ADD, {"upload": upload()}))["Refresh"]
    assert sent == [(import_jobs.run_job.name, [ImportJob.objects.get().pk])]
    import_jobs.run_job(*sent[0][1])
    assert Article.objects.count() == 2


def test_one_import_task_delivered_twice_at_once_leaves_one_copy_of_each_article():
    job, together = waiting_job(), threading.Barrier(2)

    def deliver(_):
        together.wait()
        try:
            import_jobs.run_job.run(job.pk)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(deliver, range(2)))
    job.refresh_from_db()
    assert (job.state, job.report["counts"]["created"], Article.objects.count()) == ("done", 2, 2)


def test_an_import_whose_process_died_can_be_run_again(admin_client):
    job = waiting_job(state="running", heard_at=timezone.now() - timedelta(hours=1))
    page = finished(admin_client, admin_client.post(f"/admin/sitecontent/importjob/{job.pk}/change/"))
    assert "הייבוא הסתיים" in page.text
    assert Article.objects.count() == 2


@pytest.mark.parametrize(("actions", "status"), [(["add", "change"], 200), (["view", "change"], 403)])
def test_importing_takes_the_right_to_add_and_change_articles(client, django_user_model, actions, status):
    user = django_user_model.objects.create(username="staff", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=[f"{action}_article" for action in actions]))
    client.force_login(user)
    report = f"/admin/sitecontent/importjob/{waiting_job().pk}/change/"
    assert {client.get(path).status_code for path in (ADD, report)} == {status}


def save_in_admin(client, **fields):
    article = Article.objects.get()
    form = {name: getattr(article, name).replace("\n", "\r\n") for name in ("title", "summary", "body", "kind")}
    path = f"/admin/sitecontent/article/{article.pk}/change/"
    assert client.post(path, form | {"published": "on", "summary_is_automatic": "on"} | fields).status_code == 302
    return path


def test_saving_a_form_untouched_claims_nothing(admin_client):
    run_import([Draft("a", "כותרת", "אחת\nשתיים\n")])
    save_in_admin(admin_client)
    assert not run_import([Draft("a", "כותרת", "חדש")]).kept


@pytest.mark.parametrize(("decision", "body"), [("take", "חדש במקור"), ("keep", "נערך")])
def test_an_editor_sees_both_versions_and_decides(admin_client, decision, body):
    run_import([Draft("a", "כותרת", "ישן")])
    path = save_in_admin(admin_client, body="נערך")
    run_import([Draft("a", "כותרת", "חדש במקור")])
    assert admin_client.get("/admin/sitecontent/article/?review=source").context["cl"].result_count == 1
    assert "<td>חדש במקור</td>" in admin_client.get(path).text
    save_in_admin(admin_client, decision=decision)
    assert Article.objects.values_list("body", "held_back").get() == (body, {})


def test_a_dry_run_shows_texts_and_the_report_then_unpublishes_what_is_out_of_date(admin_client):
    finished(admin_client, admin_client.post(ADD, {"upload": upload()}))
    newer = upload("שאלה,תשובה\nמתי פתוחה?,<b>בצהריים\n<script>x</script>,בלילה\n".encode(), "חדש.csv")
    started = admin_client.post(ADD, {"upload": newer, "version_of": "שאלות.csv", "dry_run": "on"})
    page = finished(admin_client, started).text
    assert all(
        words in page for words in ("<p>&lt;b&gt;בצהריים", "<td>בערב</td>", "<td>בלילה</td>", "כבר לא מופיע בקובץ")
    )

    page = finished(admin_client, admin_client.post(started.url)).text
    assert 'value="row:מתי-פתוח" aria-label="מתי פתוח?" checked' in page
    chosen = {"_unpublish": "1", "outdated": list(Article.objects.values_list("key", flat=True))}
    assert "_unpublish" not in admin_client.post(started.url, chosen, follow=True).text
    assert list(Article.objects.filter(published=False).values_list("title", flat=True)) == ["מתי פתוח?"]


def uploaded(client, row, **form):
    return client.post(ADD, {"upload": upload(f"מזהה,שאלה,תשובה\n1,{row}\n".encode(), "גיליון1.csv"), **form})


def bodies():
    return sorted(Article.objects.values_list("body", flat=True))


def test_saving_a_dry_run_that_a_colleague_overtook_shows_it_afresh_first(admin_client):
    started = uploaded(admin_client, "מחיר,100", dry_run="on")
    shown = {"shown": finished(admin_client, started).context["stamp"]}
    finished(admin_client, uploaded(admin_client, "מחיר,120"))

    redone = finished(admin_client, admin_client.post(started.url, shown))
    assert "<td>120</td>" in redone.text and "errornote" in redone.text
    finished(admin_client, admin_client.post(started.url, shown))
    assert bodies() == ["120"]
    finished(admin_client, admin_client.post(started.url, {"shown": redone.context["stamp"]}))
    assert bodies() == ["100"]


def test_uploads_of_one_name_overwrite_nothing_unsaid(admin_client):
    for row in ("כמה עולה משלוח לצפון?,30", "איך מאפסים נתב?,בלחיצה", "יש חניה?,כן", "איך מאפסים נתב?,בכפתור"):
        finished(admin_client, uploaded(admin_client, row))
    assert bodies() == ["30", "בכפתור", "כן"]

    finished(admin_client, uploaded(admin_client, "כמה עולה משלוח לדרום?,60", version_of="/"))
    report = finished(admin_client, uploaded(admin_client, "כמה עולה משלוח לצפון הרחוק?,35")).context
    assert bodies() == ["35", "60", "בכפתור", "כן"]
    assert ["כמה עולה משלוח לצפון?" in note["text"] for note, _article in report["notes"]] == [True]
