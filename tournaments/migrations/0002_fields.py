import django.core.serializers.json
import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('federation', '0002_fields'),
        ('tournaments', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='revision',
            name='tie_breaks',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='section',
            name='has_outdated_ranks',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterModelOptions(
            name='game',
            options={'base_manager_name': 'objects'},
        ),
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
        migrations.AddField(
            model_name='batch',
            name='listed',
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name='entry',
            name='entered_as',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged_entries', to='federation.player'),
        ),
        migrations.AddField(
            model_name='entry',
            name='start_rating',
            field=models.DecimalField(decimal_places=4, max_digits=9, null=True),
        ),
        migrations.AddField(
            model_name='entry',
            name='struck_rating',
            field=models.DecimalField(decimal_places=4, max_digits=9, null=True),
        ),
        migrations.AddField(
            model_name='entry',
            name='rank',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='entry',
            name='bonus',
            field=models.DecimalField(decimal_places=2, max_digits=7, null=True),
        ),
        migrations.AddField(
            model_name='section',
            name='city',
            field=models.CharField(blank=True, default='', max_length=150),
        ),
        migrations.AddField(
            model_name='section',
            name='country',
            field=models.CharField(blank=True, default='', max_length=3),
        ),
        migrations.AddField(
            model_name='section',
            name='scoring',
            field=models.CharField(blank=True, default='', max_length=60),
        ),
        migrations.AlterField(
            model_name='game',
            name='result',
            field=models.CharField(blank=True, choices=[('1-0', '1-0'), ('1/2-1/2', '1/2-1/2'), ('0-1', '0-1'), ('0-0', '0-0'), ('1/2-0', '1/2-0'), ('0-1/2', '0-1/2')], max_length=10),
        ),
        migrations.AddField(
            model_name='entry',
            name='start_games',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='entry',
            name='start_source',
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.CreateModel(
            name='ReplacedDraft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('content', models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('people', models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='replaced_drafts', to='tournaments.batch')),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='federation.pool')),
                ('tournament', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='replaced_drafts', to='tournaments.tournament')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='tournament',
            name='game_id',
            field=models.CharField(blank=True, default='', max_length=200),
        ),
        migrations.AddConstraint(
            model_name='tournament',
            constraint=models.UniqueConstraint(condition=models.Q(('game_id', ''), _negated=True), fields=('pool', 'game_id'), name='one_game_per_id'),
        ),
        migrations.AddField(
            model_name='tournament',
            name='sent_as',
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='tournament',
            name='match_date',
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name='tournament',
            name='match_time',
            field=models.TimeField(null=True),
        ),
        migrations.AddIndex(
            model_name='tournament',
            index=models.Index(condition=models.Q(('match_date__isnull', False), ('withdrawn', False)), fields=['pool', 'match_date', 'match_time', 'place'], name='rated_matches'),
        ),
        migrations.AlterField(
            model_name='revision',
            name='date',
            field=models.DateField(),
        ),
        migrations.AddIndex(
            model_name='revision',
            index=models.Index(fields=['date', 'time'], name='revisions_by_moment'),
        ),
        migrations.AddIndex(
            model_name='revision',
            index=models.Index(condition=models.Q(('kind', 'tournament')), fields=['kind', 'date'], name='tournaments_by_date'),
        ),
        migrations.AddIndex(
            model_name='revision',
            index=models.Index(condition=models.Q(('batch', None)), fields=['author'], name='typed_by'),
        ),
        migrations.RemoveIndex(
            model_name='game',
            name='game_entry1',
        ),
        migrations.AddIndex(
            model_name='game',
            index=models.Index(fields=['entry1'], name='game_entry1'),
        ),
        migrations.AddField(
            model_name='batch',
            name='evening',
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name='batch',
            name='key',
            field=models.CharField(blank=True, default='', max_length=36),
        ),
        migrations.CreateModel(
            name='WithdrawnId',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('game_id', models.CharField(max_length=200)),
                ('sent_as', models.BigIntegerField(null=True)),
                ('trusted', models.BooleanField(default=False)),
                ('pool', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='federation.pool')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('pool', 'game_id'), name='one_withdrawn_id')],
            },
        ),
        migrations.CreateModel(
            name='Announcement',
            fields=[
                ('tournament', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, related_name='announcement', serialize=False, to='tournaments.tournament')),
                ('name', models.CharField(max_length=150)),
                ('first_day', models.DateField()),
                ('last_day', models.DateField(db_index=True)),
                ('place', models.CharField(blank=True, max_length=150)),
                ('link', models.CharField(blank=True, max_length=500)),
                ('cancelled', models.BooleanField(default=False)),
                ('uid', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('sequence', models.PositiveIntegerField(default=0)),
                ('changed_at', models.DateTimeField(auto_now=True)),
                ('reminded_at', models.DateTimeField(null=True)),
                ('reminder_failed_at', models.DateTimeField(null=True)),
            ],
            options={
                'ordering': ['first_day', 'last_day', 'tournament_id'],
                'constraints': [models.CheckConstraint(condition=models.Q(('first_day__lte', models.F('last_day'))), name='announced_days_in_order')],
            },
        ),
        migrations.CreateModel(
            name='EntryList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('name', models.CharField(max_length=150)),
                ('day', models.DateField()),
                ('cut_off', models.DateField(null=True)),
                ('rounds', models.PositiveSmallIntegerField(null=True)),
                ('sizes', models.JSONField(default=list)),
                ('version', models.PositiveIntegerField(default=0)),
                ('director', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='entry_lists', to='federation.pool')),
                ('tournament', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='entry_lists', to='tournaments.tournament')),
            ],
            options={
                'ordering': ['-day', '-id'],
            },
        ),
        migrations.CreateModel(
            name='EntryListName',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150)),
                ('club', models.CharField(blank=True, max_length=150)),
                ('division', models.CharField(blank=True, default='', max_length=1)),
                ('others', models.JSONField(default=list)),
                ('written', models.JSONField(default=list)),
                ('of', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='names', to='tournaments.entrylist')),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='federation.player')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='FormerAddress',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('tournament', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='former_addresses', to='tournaments.tournament')),
            ],
        ),
    ]
