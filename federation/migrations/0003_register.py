import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('federation', '0002_fields'),
    ]

    operations = [
        migrations.AddField(
            model_name='club',
            name='tentative',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='alias',
            name='entered_as',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='federation.player'),
        ),
        migrations.AddField(
            model_name='outsideid',
            name='entered_as',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='federation.player'),
        ),
    ]
