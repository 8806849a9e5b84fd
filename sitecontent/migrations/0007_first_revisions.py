from django.db import migrations

COLUMNS = '"key", slug, kind, title, summary, body, url, published, is_sample, summary_is_automatic'


class Migration(migrations.Migration):
    """Each stored article's text becomes its first revision, so that the next write can be undone."""

    dependencies = [("sitecontent", "0006_revisions")]

    operations = [
        migrations.RunSQL(
            f"INSERT INTO sitecontent_revision ({COLUMNS}, article_id, is_deletion, via, at) "
            f"SELECT {COLUMNS}, id, FALSE, 'earlier', updated_at FROM sitecontent_article ORDER BY id",
            "DELETE FROM sitecontent_revision",
        )
    ]
