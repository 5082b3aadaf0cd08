import django.db.models.deletion
import tournaments.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('federation', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Section',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField()),
                ('name', models.CharField(blank=True, max_length=150)),
                ('date', models.DateField(db_index=True, null=True)),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('submitted', 'Waiting for approval'), ('returned', 'Returned'), ('approved', 'Approved')], default='draft', max_length=10)),
                ('kind', models.CharField(choices=[('tournament', 'tournament'), ('match', 'match')], max_length=10)),
                ('name', models.CharField(blank=True, max_length=150)),
                ('date', models.DateField(db_index=True)),
                ('time', models.TimeField(null=True)),
                ('start_date', models.DateField(null=True)),
                ('version', models.PositiveIntegerField(default=0)),
                ('reason', models.TextField(blank=True)),
                ('reinstates', models.BooleanField(default=False)),
                ('file_warnings', models.TextField(blank=True)),
                ('acknowledged', models.JSONField(default=list)),
                ('return_reason', models.TextField(blank=True)),
                ('submitted_at', models.DateTimeField(null=True)),
                ('approved_at', models.DateTimeField(null=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('files', models.TextField()),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('undone_at', models.DateTimeField(null=True)),
                ('added', models.JSONField(default=dict)),
                ('overwritten', models.JSONField(default=dict)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('pool', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='federation.pool')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('junior', models.BooleanField(default=False)),
                ('claimed_rating', models.PositiveIntegerField(null=True)),
                ('won', models.PositiveIntegerField(default=0)),
                ('drawn', models.PositiveIntegerField(default=0)),
                ('lost', models.PositiveIntegerField(default=0)),
                ('entered_as', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='federation.player')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='federation.player')),
                ('section', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='tournaments.section')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='PackedGames',
            fields=[
                ('section', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='tournaments.section')),
                ('content', models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name='section',
            name='revision',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sections', to='tournaments.revision'),
        ),
        migrations.AddField(
            model_name='revision',
            name='batch',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to='tournaments.batch'),
        ),
        migrations.CreateModel(
            name='Tournament',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.PositiveIntegerField(null=True)),
                ('withdrawn', models.BooleanField(default=False)),
                ('withdrawal_reason', models.TextField(blank=True)),
                ('current', models.OneToOneField(null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='tournaments.revision')),
                ('director', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='tournaments', to=settings.AUTH_USER_MODEL)),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='tournaments', to='federation.pool')),
            ],
        ),
        migrations.AddField(
            model_name='revision',
            name='tournament',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='tournaments.tournament'),
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=tournaments.models.new_token, max_length=32, unique=True)),
                ('text', models.TextField()),
                ('sender', models.CharField(max_length=64)),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('answer', models.TextField(blank=True)),
                ('answered_at', models.DateTimeField(null=True)),
                ('answered_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('tournament', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='tournaments.tournament')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.CharField(choices=[('results', 'Results'), ('players', 'Player list'), ('official', 'Official list')], max_length=10)),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to=settings.AUTH_USER_MODEL)),
                ('pool', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='federation.pool')),
            ],
        ),
        migrations.CreateModel(
            name='UploadedFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('content', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='tournaments.upload')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Game',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('round', models.CharField(blank=True, max_length=40)),
                ('status', models.CharField(choices=[('played', 'played'), ('forfeit', 'forfeit'), ('bye', 'bye')], max_length=10)),
                ('result', models.CharField(blank=True, choices=[('1-0', '1-0'), ('1/2-1/2', '1/2-1/2'), ('0-1', '0-1'), ('0-0', '0-0')], max_length=10)),
                ('abandoned', models.CharField(blank=True, max_length=4)),
                ('score1', models.IntegerField(null=True)),
                ('score2', models.IntegerField(null=True)),
                ('score3', models.IntegerField(null=True)),
                ('score4', models.IntegerField(null=True)),
                ('entry1', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='tournaments.entry')),
                ('entry2', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='tournaments.entry')),
                ('entry3', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='tournaments.entry')),
                ('entry4', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='tournaments.entry')),
                ('section', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='games', to='tournaments.section')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('entry1__isnull', False)), fields=['entry1'], name='game_entry1'), models.Index(condition=models.Q(('entry2__isnull', False)), fields=['entry2'], name='game_entry2'), models.Index(condition=models.Q(('entry3__isnull', False)), fields=['entry3'], name='game_entry3'), models.Index(condition=models.Q(('entry4__isnull', False)), fields=['entry4'], name='game_entry4')],
                'constraints': [models.UniqueConstraint(fields=('section', 'position'), name='one_game_per_position'), models.CheckConstraint(condition=models.Q(models.Q(('entry2', None), ('status', 'bye')), models.Q(models.Q(('status', 'bye'), _negated=True), ('entry2__isnull', False), models.Q(('entry1', models.F('entry2')), _negated=True)), _connector='OR'), name='game_has_an_opponent'), models.CheckConstraint(condition=models.Q(('status', 'bye'), models.Q(('result', ''), _negated=True), models.Q(('score1__isnull', False), ('score2__isnull', False)), _connector='OR'), name='game_has_an_outcome')],
            },
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('section', 'number'), name='one_entry_per_number'),
        ),
        migrations.AddConstraint(
            model_name='section',
            constraint=models.UniqueConstraint(fields=('revision', 'position'), name='one_section_per_position'),
        ),
        migrations.AddIndex(
            model_name='tournament',
            index=models.Index(fields=['pool', 'place'], name='tournaments_pool_id_c4a8a9_idx'),
        ),
        migrations.AddConstraint(
            model_name='tournament',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('current', None), ('withdrawn', False)), models.Q(('current__isnull', False), ('place__isnull', False)), _connector='OR'), name='approved_tournament_has_a_place'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'approved'), _negated=True), fields=('tournament',), name='one_open_revision'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.CheckConstraint(condition=models.Q(('start_date', None), ('start_date__lte', models.F('date')), _connector='OR'), name='starts_before_it_ends'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.CheckConstraint(condition=models.Q(('kind', 'match'), models.Q(('name', ''), _negated=True), _connector='OR'), name='tournament_has_a_name'),
        ),
    ]
