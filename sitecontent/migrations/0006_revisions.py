import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('sitecontent', '0005_crawl_options'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=255)),
                ('article_id', models.BigIntegerField(db_index=True)),
                ('slug', models.CharField(max_length=150)),
                ('kind', models.CharField(max_length=20)),
                ('title', models.CharField(max_length=500)),
                ('summary', models.TextField(blank=True)),
                ('body', models.TextField()),
                ('url', models.CharField(blank=True, max_length=2000)),
                ('published', models.BooleanField()),
                ('is_sample', models.BooleanField()),
                ('summary_is_automatic', models.BooleanField()),
                ('is_deletion', models.BooleanField(default=False)),
                ('via', models.CharField(choices=[('editor', 'Edited'), ('api', 'Written through the API'), ('import', 'Imported'), ('sync', 'Synced from its site'), ('restore', 'Restored'), ('code', 'Written by a program'), ('earlier', 'From before history was kept')], max_length=10)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'version',
                'default_permissions': (),
                'indexes': [models.Index(fields=['key', 'id'], name='sitecontent_history'), models.Index(condition=models.Q(('is_deletion', True)), fields=['at'], name='sitecontent_deletions')],
            },
        ),
    ]
