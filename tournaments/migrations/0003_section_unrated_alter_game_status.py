from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0002_warning_keys'),
    ]

    operations = [
        migrations.AddField(
            model_name='section',
            name='unrated',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='game',
            name='status',
            field=models.CharField(choices=[('played', 'played'), ('unrated', 'unrated'), ('forfeit', 'forfeit'), ('bye', 'bye')], max_length=10),
        ),
    ]
