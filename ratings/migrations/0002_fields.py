import django.db.models.deletion
from django.db import migrations, models

import ratings.models.history


class Migration(migrations.Migration):

    dependencies = [
        ('federation', '0002_fields'),
        ('ratings', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='officiallist',
            name='confirmed_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name='merge',
            name='source',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='merge', to='federation.player'),
        ),
        migrations.AlterField(
            model_name='setrating',
            name='entered_as',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged_set_ratings', to='federation.player'),
        ),
        migrations.AddField(
            model_name='merge',
            name='junior_years',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='officiallist',
            name='merged',
            field=models.JSONField(default=dict),
        ),
        migrations.RemoveIndex(
            model_name='historyrow',
            name='ratings_his_pool_id_57b587_idx',
        ),
        migrations.AlterField(
            model_name='historyrow',
            name='state',
            field=ratings.models.history.StateField(),
        ),
        migrations.AlterField(
            model_name='liverating',
            name='state',
            field=ratings.models.history.StateField(),
        ),
        migrations.RemoveConstraint(
            model_name='historyrow',
            name='one_history_row_a_step',
        ),
        migrations.AlterField(
            model_name='historyrow',
            name='player',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='history', to='federation.player'),
        ),
        migrations.AddConstraint(
            model_name='historyrow',
            constraint=models.UniqueConstraint(models.F('player'), models.F('pool'), models.F('day'), models.F('order'), name='one_history_row_a_step'),
        ),
        migrations.AddIndex(
            model_name='historyrow',
            index=models.Index(fields=['pool', 'day', 'order'], name='history_in_order'),
        ),
    ]
