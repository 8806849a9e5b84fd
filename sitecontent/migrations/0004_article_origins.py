import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('sitecontent', '0003_search_backlog'),
    ]

    operations = [
        migrations.CreateModel(
            name='ArticleOrigin',
            fields=[
                ('article', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='origin', serialize=False, to='sitecontent.article')),
                ('source', models.CharField(db_index=True, max_length=500)),
                ('part', models.TextField(blank=True)),
                ('given_key', models.CharField(db_index=True, max_length=255)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.AddField(
            model_name='importjob',
            name='options',
            field=models.JSONField(default=dict),
        ),
    ]
