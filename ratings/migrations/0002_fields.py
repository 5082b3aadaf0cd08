from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('ratings', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='officiallist',
            name='confirmed_at',
            field=models.DateTimeField(null=True),
        ),
    ]
