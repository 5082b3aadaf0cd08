import django.db.models.deletion
import ratings.models.history
import tournaments.models.reports
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('federation', '0002_fields'),
        ('ratings', '0001_initial'),
        ('tournaments', '0002_fields'),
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
        migrations.CreateModel(
            name='Follow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('address', models.EmailField(max_length=254)),
                ('language', models.CharField(max_length=8)),
                ('token', models.CharField(default=tournaments.models.reports.new_token, max_length=32, unique=True)),
                ('asked_at', models.DateTimeField()),
                ('told_until', models.DateTimeField(null=True)),
                ('told_on', models.DateField(null=True)),
                ('due_at', models.DateTimeField(db_index=True, null=True)),
                ('failures', models.PositiveIntegerField(default=0)),
                ('refusals', models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='FollowRequest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('client', models.CharField(max_length=64)),
                ('mailbox', models.CharField(max_length=64)),
                ('at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='FrozenLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rank', models.PositiveIntegerField()),
                ('last_rank', models.PositiveIntegerField()),
                ('results', models.JSONField()),
            ],
            options={
                'ordering': ['rank', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Outbox',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('versions', models.JSONField(default=dict)),
                ('failures', models.PositiveIntegerField(default=0)),
                ('paused_until', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Placing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first', models.PositiveIntegerField()),
                ('last', models.PositiveIntegerField()),
                ('game_points', models.DecimalField(decimal_places=2, max_digits=8, null=True)),
            ],
            options={
                'ordering': ['first', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Series',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150, verbose_name='Name')),
                ('first_day', models.DateField(verbose_name='First day')),
                ('last_day', models.DateField(verbose_name='Last day')),
                ('tied_places', models.CharField(choices=[('rank', 'Players tie in an event only if its standings give them the same rank.'), ('points', 'Players tie in an event if they have the same game points.')], default='rank', max_length=10, verbose_name='Tied places')),
                ('tie_rule', models.CharField(choices=[('shared', 'Equal totals share a rank.'), ('countback', 'Equal totals go by the best result, then the next best, dropped ones included.'), ('places', 'Equal totals go by most first places, then second places, and so on.'), ('latest', 'Equal totals go by the latest event, then the one before it.')], default='shared', max_length=10, verbose_name='Equal totals')),
                ('qualifying', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='How many qualify')),
                ('members', models.CharField(blank=True, choices=[('', 'Members and others'), ('event', "Only those count who were members on the event's last day."), ('end', "Only members count: today's, and in the end those of the last day.")], default='', max_length=10, verbose_name='Who counts')),
                ('places', models.CharField(choices=[('overall', 'Points go by the place among all who played.'), ('eligible', 'Points go by the place among those who count.')], default='overall', max_length=10, verbose_name='If not everyone counts')),
                ('frozen_at', models.DateTimeField(null=True)),
                ('version', models.PositiveIntegerField(default=0)),
            ],
            options={
                'ordering': ['-last_day', 'name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='SeriesClass',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, verbose_name='Name')),
                ('scale', models.JSONField(default=list)),
                ('beyond', models.DecimalField(decimal_places=2, default=0, max_digits=8)),
                ('best', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='Best results that count')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='SeriesEvent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_placings', models.BooleanField(default=False)),
                ('name', models.CharField(max_length=150, verbose_name='Name')),
                ('date', models.DateField(verbose_name='Date')),
                ('divisions', models.CharField(blank=True, choices=[('', 'Not decided yet'), ('run_on', 'Places run on through the divisions'), ('each', 'Each division counts on its own'), ('league', 'The table over all stages counts'), ('one', 'Only one section counts')], max_length=10)),
                ('section', models.CharField(blank=True, max_length=150)),
                ('frozen_state', models.CharField(blank=True, choices=[('counted', 'Counted'), ('awaited', 'No results yet'), ('cancelled', 'Cancelled'), ('withdrawn', 'Withdrawn'), ('gone', 'Taken back'), ('undecided', 'Not counted until an officer says how its sections count'), ('no_points', 'Not counted until its game points are entered')], max_length=10)),
                ('frozen_divisions', models.CharField(blank=True, choices=[('', 'Not decided yet'), ('run_on', 'Places run on through the divisions'), ('each', 'Each division counts on its own'), ('league', 'The table over all stages counts'), ('one', 'Only one section counts')], max_length=10)),
            ],
        ),
        migrations.RemoveIndex(
            model_name='liverating',
            name='ratings_liv_pool_id_6201c4_idx',
        ),
        migrations.AddField(
            model_name='listrow',
            name='categories',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='listrow',
            name='provisional',
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name='listrow',
            name='title',
            field=models.CharField(blank=True, default='', max_length=8),
        ),
        migrations.AddField(
            model_name='liverating',
            name='recent_from',
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name='officiallist',
            name='non_members',
            field=models.JSONField(default=list),
        ),
        migrations.AddIndex(
            model_name='liverating',
            index=models.Index(fields=['pool', '-rating', 'player', 'games', 'played', 'day', 'recent_from'], name='ratings_liv_pool_id_c9a6fd_idx'),
        ),
        migrations.AddField(
            model_name='follow',
            name='player',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='follows', to='federation.player'),
        ),
        migrations.AddField(
            model_name='frozenline',
            name='entered_as',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged_frozen_lines', to='federation.player'),
        ),
        migrations.AddField(
            model_name='frozenline',
            name='player',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='frozen_lines', to='federation.player'),
        ),
        migrations.AddConstraint(
            model_name='outbox',
            constraint=models.CheckConstraint(condition=models.Q(('id', 1)), name='one_outbox'),
        ),
        migrations.AddField(
            model_name='placing',
            name='entered_as',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged_placings', to='federation.player'),
        ),
        migrations.AddField(
            model_name='placing',
            name='player',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='placings', to='federation.player'),
        ),
        migrations.AddField(
            model_name='series',
            name='category',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='series', to='federation.category', verbose_name='Only this category'),
        ),
        migrations.AddField(
            model_name='frozenline',
            name='series',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='frozen_lines', to='ratings.series'),
        ),
        migrations.AddField(
            model_name='seriesclass',
            name='series',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='classes', to='ratings.series'),
        ),
        migrations.AddField(
            model_name='seriesevent',
            name='of_class',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='events', to='ratings.seriesclass', verbose_name='Class'),
        ),
        migrations.AddField(
            model_name='seriesevent',
            name='series',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='ratings.series'),
        ),
        migrations.AddField(
            model_name='seriesevent',
            name='tournament',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='series_events', to='tournaments.tournament'),
        ),
        migrations.AddField(
            model_name='placing',
            name='event',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='placings', to='ratings.seriesevent'),
        ),
        migrations.AddConstraint(
            model_name='follow',
            constraint=models.UniqueConstraint(fields=('address', 'player'), name='follow_once'),
        ),
        migrations.AddConstraint(
            model_name='series',
            constraint=models.CheckConstraint(condition=models.Q(('first_day__lte', models.F('last_day'))), name='series_starts_before_it_ends'),
        ),
        migrations.AddConstraint(
            model_name='seriesevent',
            constraint=models.UniqueConstraint(fields=('series', 'tournament', 'section'), name='once_in_a_series'),
        ),
        migrations.CreateModel(
            name='ProofPiece',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('content', models.BinaryField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('digest',), name='piece_once')],
            },
        ),
        # These may be null until they are filled, or SQLite would copy every proof to add them.
        migrations.AddField(
            model_name='proof',
            name='pieces',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='proof',
            name='digest',
            field=models.CharField(max_length=64, null=True),
        ),
        migrations.CreateModel(
            name='CountedYear',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('year', models.PositiveSmallIntegerField()),
                ('figures', models.JSONField()),
                ('pool', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='counted_years', to='federation.pool')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('pool', 'year'), name='year_counted_once')],
            },
        ),
    ]
