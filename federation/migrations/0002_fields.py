import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models

import federation.models


class Migration(migrations.Migration):

    dependencies = [
        ('federation', '0001_initial'),
    ]

    operations = [
        migrations.AlterField(
            model_name='pool',
            name='tie_breaks',
            field=models.JSONField(default=federation.models.usual_tie_breaks),
        ),
        migrations.AddField(
            model_name='alias',
            name='tentative',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='outsideid',
            name='tentative',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='player',
            name='tentative',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='user',
            name='link_expires',
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name='user',
            name='link_number',
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name='change',
            name='what',
            field=models.CharField(choices=[('approval', 'Tournament approved'), ('correction', 'Tournament corrected'), ('withdrawal', 'Tournament withdrawn'), ('reorder', 'Same-day tournaments reordered'), ('set_rating', 'Rating set'), ('unset_rating', 'Set rating removed'), ('rules', 'Rules changed'), ('undo', 'Import undone'), ('full', 'Full recalculation'), ('repair', 'Stored copy of the games repaired'), ('merge', 'Players merged'), ('unmerge', 'Merge undone'), ('move', 'Entry moved to another player'), ('age', "Player's details corrected"), ('listing', 'Who is listed changed'), ('submission', 'Tournament submitted'), ('return', 'Tournament returned'), ('strike', 'Starting rating struck'), ('unstrike', 'Starting rating put back'), ('discard', 'Draft discarded'), ('publication', 'Official list published'), ('import', 'File imported'), ('player', 'Player saved'), ('deletion', 'Player deleted'), ('erasure', 'Player erased'), ('settings', 'Settings saved')], max_length=20),
        ),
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
        migrations.AddField(
            model_name='change',
            name='reaches',
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name='pool',
            name='names',
            field=models.CharField(choices=[('people', "People's names, however they are spelled"), ('usernames', 'Usernames, which match exactly but for case')], default='people', max_length=10, verbose_name='names in results are'),
        ),
        migrations.AddField(
            model_name='pool',
            name='counts_unplayed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='user',
            name='is_token',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('made_at', models.DateTimeField(auto_now_add=True)),
                ('used_at', models.DateTimeField(null=True)),
                ('revoked_at', models.DateTimeField(null=True)),
                ('spent_until', models.DateTimeField(null=True)),
                ('account', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='token', to='federation.user')),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='tokens', to='federation.pool')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddIndex(
            model_name='player',
            index=models.Index(django.db.models.functions.text.Length('public_id'), models.F('public_id'), name='ids_by_length'),
        ),
    ]
