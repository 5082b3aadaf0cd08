import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('federation', '0001_initial'),
        ('tournaments', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='Merge',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('aliases', models.JSONField(default=list)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('source', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='merge', to='federation.player')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='OfficialList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cut_off', models.DateField()),
                ('revision', models.PositiveSmallIntegerField(null=True)),
                ('reason', models.TextField(blank=True)),
                ('version', models.PositiveIntegerField(null=True)),
                ('checksum', models.CharField(blank=True, max_length=64)),
                ('published_at', models.DateTimeField(null=True)),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='lists', to='federation.pool')),
                ('previous', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='ratings.officiallist')),
                ('published_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('replaces', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='ratings.officiallist')),
            ],
            options={
                'ordering': ['-cut_off', '-revision'],
            },
        ),
        migrations.CreateModel(
            name='ListRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rank', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=150)),
                ('club', models.CharField(blank=True, max_length=150)),
                ('country', models.CharField(blank=True, max_length=40)),
                ('age_groups', models.JSONField(default=list)),
                ('rating', models.FloatField()),
                ('deviation', models.FloatField(null=True)),
                ('games', models.PositiveIntegerField(null=True)),
                ('played', models.DateField(null=True)),
                ('previous_rank', models.PositiveIntegerField(null=True)),
                ('previous_rating', models.FloatField(null=True)),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='listings', to='federation.player')),
                ('of', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rows', to='ratings.officiallist')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Proof',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.BinaryField()),
                ('of', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='proof', to='ratings.officiallist')),
            ],
        ),
        migrations.CreateModel(
            name='Rules',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('since', models.DateField()),
                ('settings', models.JSONField()),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='federation.pool')),
            ],
            options={
                'ordering': ['since'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('live', 'Live ratings'), ('official', 'Official recalculation'), ('comparison', 'Comparison of systems')], default='live', max_length=10)),
                ('state', models.CharField(choices=[('queued', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], db_index=True, default='queued', max_length=10)),
                ('percent', models.PositiveSmallIntegerField(default=0)),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('error', models.TextField(blank=True)),
                ('from_version', models.PositiveIntegerField(default=0)),
                ('to_version', models.PositiveIntegerField(default=0)),
                ('players_moved', models.PositiveIntegerField(null=True)),
                ('request', models.JSONField(null=True)),
                ('result', models.JSONField(null=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('official_list', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, to='ratings.officiallist')),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='federation.pool')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Restatement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('before', models.FloatField(null=True)),
                ('after', models.FloatField(null=True)),
                ('day', models.DateField()),
                ('tournament_id', models.BigIntegerField(null=True)),
                ('through', models.JSONField(default=list)),
                ('cause', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='federation.change')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='restatements', to='federation.player')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='restatements', to='ratings.run')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='SetRating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField()),
                ('rating', models.DecimalField(decimal_places=4, max_digits=9)),
                ('games', models.PositiveIntegerField(null=True)),
                ('deviation', models.FloatField(null=True)),
                ('reason', models.TextField()),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='set_ratings', to='tournaments.batch')),
                ('entered_as', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='federation.player')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='set_ratings', to='federation.player')),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='set_ratings', to='federation.pool')),
            ],
            options={
                'ordering': ['day', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Distinction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('one', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='federation.player')),
                ('other', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='federation.player')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('one', 'other'), name='distinct_once')],
            },
        ),
        migrations.CreateModel(
            name='HistoryRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField()),
                ('order', models.PositiveIntegerField()),
                ('before', models.FloatField(null=True)),
                ('after', models.FloatField(null=True)),
                ('played', models.DateField(null=True)),
                ('games', models.PositiveIntegerField()),
                ('state', models.JSONField()),
                ('player', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='history', to='federation.player')),
                ('pool', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='federation.pool')),
                ('section', models.ForeignKey(null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='history', to='tournaments.section')),
            ],
            options={
                'indexes': [models.Index(fields=['pool', 'day'], name='ratings_his_pool_id_57b587_idx')],
                'constraints': [models.UniqueConstraint(fields=('player', 'pool', 'day', 'order'), name='one_history_row_a_step')],
            },
        ),
        migrations.CreateModel(
            name='LiveRating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField()),
                ('before', models.FloatField(null=True)),
                ('rating', models.FloatField()),
                ('played', models.DateField(null=True)),
                ('games', models.PositiveIntegerField()),
                ('state', models.JSONField()),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='live_ratings', to='federation.player')),
                ('pool', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='live_ratings', to='federation.pool')),
            ],
            options={
                'indexes': [models.Index(fields=['pool', '-rating', 'player', 'games', 'played', 'day'], name='ratings_liv_pool_id_6201c4_idx')],
                'constraints': [models.UniqueConstraint(fields=('pool', 'player'), name='one_live_rating')],
            },
        ),
        migrations.AddConstraint(
            model_name='officiallist',
            constraint=models.UniqueConstraint(fields=('pool', 'cut_off', 'revision'), name='revision_once'),
        ),
        migrations.AddConstraint(
            model_name='officiallist',
            constraint=models.CheckConstraint(condition=models.Q(('revision', None), ('revision', 1), models.Q(('reason', ''), _negated=True), _connector='OR'), name='revision_has_a_reason'),
        ),
        migrations.AddIndex(
            model_name='listrow',
            index=models.Index(fields=['of', 'id', 'rating'], name='ratings_lis_of_id_59e76c_idx'),
        ),
        migrations.AddConstraint(
            model_name='listrow',
            constraint=models.UniqueConstraint(fields=('of', 'player'), name='listed_once'),
        ),
        migrations.AddConstraint(
            model_name='rules',
            constraint=models.UniqueConstraint(fields=('pool', 'since'), name='one_rules_a_day'),
        ),
        migrations.AddConstraint(
            model_name='setrating',
            constraint=models.UniqueConstraint(fields=('pool', 'player', 'day'), name='one_set_rating_a_day'),
        ),
        migrations.AddConstraint(
            model_name='setrating',
            constraint=models.CheckConstraint(condition=models.Q(('rating__gt', 0)), name='set_rating_is_positive'),
        ),
    ]
