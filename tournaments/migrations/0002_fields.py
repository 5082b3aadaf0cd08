import django.core.serializers.json
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0001_initial'),
    ]

    operations = [
        migrations.AlterModelOptions(name='game', options={'base_manager_name': 'objects'}),
        migrations.AlterField(
            model_name='batch',
            name='overwritten',
            field=models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder),
        ),
        migrations.AddField(
            model_name='revision',
            name='learnt',
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name='section',
            name='unrated',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='section',
            name='unrated_before',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='section',
            name='typed_rounds',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='revision',
            name='follows_stages',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='game',
            name='status',
            field=models.CharField(choices=[('played', 'played'), ('unrated', 'unrated'), ('forfeit', 'forfeit'), ('bye', 'bye')], max_length=10),
        ),
    ]
