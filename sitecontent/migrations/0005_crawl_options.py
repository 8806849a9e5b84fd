import re
from collections import defaultdict
from urllib.parse import urlsplit

from django.db import migrations, models


def merge_duplicates(apps, schema_editor):
    """Sources that differ only in a last slash, an index file, the scheme or www become one, with all their pages."""
    alike = defaultdict(list)
    for source in apps.get_model('sitecontent', 'WebSource').objects.using(schema_editor.connection.alias):
        parts = urlsplit(source.address)
        path = re.sub(r'(?i)/(index|default)\.(html?|php|aspx?)$', '', parts.path).rstrip('/')
        alike[parts.netloc.removeprefix('www.'), path, parts.query].append(source)
    for sources in alike.values():
        # The spelling that stays is one that is synced and works.
        kept, *others = sorted(sources, key=lambda each: (not each.nightly, bool(each.problem), -each.pk))
        for other in others:
            other.pages.exclude(key__in=kept.pages.values('key')).update(source=kept)
            if other.allow_private and urlsplit(other.address).hostname == urlsplit(kept.address).hostname:
                kept.allow_private = True
                kept.save(update_fields=['allow_private'])
            other.delete()


class Migration(migrations.Migration):

    dependencies = [
        ('sitecontent', '0004_article_origins'),
    ]

    operations = [
        migrations.AddField(
            model_name='webpage',
            name='contacts',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='webpage',
            name='notes',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='webpage',
            name='pdfs',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='webpage',
            name='reader',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='websource',
            name='api_url',
            field=models.CharField(blank=True, editable=False, max_length=2000),
        ),
        migrations.AddField(
            model_name='websource',
            name='exclude',
            field=models.TextField(blank=True, help_text='One pattern on each line. The next sync unpublishes the pages that are left out.', verbose_name='not these pages'),
        ),
        migrations.AddField(
            model_name='websource',
            name='has_contact_article',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name='websource',
            name='include',
            field=models.TextField(blank=True, help_text='One pattern on each line. Leave it empty for every page under the address.', verbose_name='only these pages'),
        ),
        migrations.AddField(
            model_name='websource',
            name='method',
            field=models.CharField(choices=[('crawl', 'Page by page'), ('wordpress', 'Through the WordPress API, and other pages one by one'), ('zendesk', 'Through the Zendesk API')], default='crawl', editable=False, max_length=20, verbose_name='how it is read'),
        ),
        migrations.AddField(
            model_name='websource',
            name='selector',
            field=models.CharField(blank=True, help_text='A CSS selector, for a site whose text is not found correctly. With one, no API is used.', max_length=500, verbose_name='selector of the main text'),
        ),
        migrations.RunPython(merge_duplicates, migrations.RunPython.noop),
    ]
