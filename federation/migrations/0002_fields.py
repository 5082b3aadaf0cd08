import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import federation.models.pools
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('federation', '0001_initial'),
    ]

    operations = [
        migrations.AlterField(
            model_name='pool',
            name='tie_breaks',
            field=models.JSONField(default=federation.models.pools.usual_tie_breaks),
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
                ('account', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='token', to=settings.AUTH_USER_MODEL)),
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
        migrations.CreateModel(
            name='Category',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=40, unique=True, verbose_name='Name')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.AddField(
            model_name='pool',
            name='members_only',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='pool',
            name='provisional_games',
            field=models.PositiveSmallIntegerField(blank=True, help_text='Leave empty to mark no rating as provisional.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name='games before a rating is no longer provisional'),
        ),
        migrations.AddField(
            model_name='pool',
            name='recent_games',
            field=models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name='recent games needed to be listed'),
        ),
        migrations.AddField(
            model_name='pool',
            name='recent_months',
            field=models.PositiveSmallIntegerField(blank=True, help_text='Fill in both for a rule such as “10 games in the last 24 months”.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name='months in which a game is recent'),
        ),
        migrations.AddField(
            model_name='pool',
            name='results_due_days',
            field=models.PositiveSmallIntegerField(default=14, help_text="After an announced tournament's last day. Later than that, they are overdue.", verbose_name='days to send results in'),
        ),
        migrations.AlterField(
            model_name='change',
            name='what',
            field=models.CharField(choices=[('approval', 'Tournament approved'), ('correction', 'Tournament corrected'), ('withdrawal', 'Tournament withdrawn'), ('reorder', 'Same-day tournaments reordered'), ('set_rating', 'Rating set'), ('unset_rating', 'Set rating removed'), ('rules', 'Rules changed'), ('undo', 'Import undone'), ('full', 'Full recalculation'), ('repair', 'Stored copy of the games repaired'), ('merge', 'Players merged'), ('unmerge', 'Merge undone'), ('move', 'Entry moved to another player'), ('age', "Player's details corrected"), ('listing', 'Who is listed changed'), ('membership', 'Membership changed'), ('submission', 'Tournament submitted'), ('return', 'Tournament returned'), ('strike', 'Starting rating struck'), ('unstrike', 'Starting rating put back'), ('entry_list', 'Entry list saved'), ('entry_list_gone', 'Entry list deleted'), ('discard', 'Draft discarded'), ('announcement', 'Announcement saved'), ('cancellation', 'Tournament cancelled'), ('removal', 'Announcement removed'), ('publication', 'Official list published'), ('import', 'File imported'), ('player', 'Player saved'), ('award', 'Title awarded'), ('unaward', 'Title taken away'), ('deletion', 'Player deleted'), ('series', 'Series saved'), ('erasure', 'Player erased'), ('settings', 'Settings saved')], max_length=20),
        ),
        migrations.CreateModel(
            name='Title',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('short', models.CharField(max_length=8, unique=True, verbose_name='Short form')),
                ('name', models.CharField(max_length=60, verbose_name='Full name')),
                ('precedence', models.PositiveSmallIntegerField(verbose_name='Precedence')),
                ('rating', models.PositiveIntegerField(blank=True, null=True, verbose_name='Rating that it takes')),
                ('pool', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='titles', to='federation.pool', verbose_name='Pool')),
            ],
            options={
                'ordering': ['precedence'],
            },
        ),
        migrations.CreateModel(
            name='Award',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField()),
                ('entered_as', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged_awards', to='federation.player')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='awards', to='federation.player')),
                ('title', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='awards', to='federation.title', verbose_name='Title')),
            ],
            options={
                'ordering': ['title__precedence', 'day'],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first_day', models.DateField(blank=True, null=True, verbose_name='Member from')),
                ('last_day', models.DateField(blank=True, null=True, verbose_name='Member until')),
                ('entered_as', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged_memberships', to='federation.player')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='federation.player')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('first_day__lte', models.F('last_day'))), name='member_from_before_until')],
            },
        ),
        migrations.CreateModel(
            name='PlayerCategory',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('category', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='players', to='federation.category')),
                ('entered_as', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='federation.player')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='categories', to='federation.player')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('category', 'player'), name='once_in_a_category')],
            },
        ),
        migrations.CreateModel(
            name='Stamp',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.CharField(max_length=32)),
            ],
            options={
                'db_table': 'federation_stamp',
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField()),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('path', models.TextField()),
                ('query', models.TextField(blank=True)),
                ('form', models.BinaryField(null=True)),
                ('language', models.CharField(max_length=10)),
                ('theme', models.CharField(blank=True, max_length=10)),
                ('role', models.PositiveSmallIntegerField()),
                ('tries', models.PositiveSmallIntegerField(default=0)),
                ('progress', models.CharField(blank=True, max_length=20)),
                ('page', models.BinaryField(null=True)),
                ('leads_to', models.TextField(blank=True)),
                ('messages', models.JSONField(default=list)),
                ('finished_at', models.DateTimeField(null=True)),
                ('seen_at', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='JobFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('field', models.TextField()),
                ('name', models.TextField()),
                ('content', models.BinaryField()),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='federation.job')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(fields=('user', 'path'), name='one_job_per_page'),
        ),
    ]
