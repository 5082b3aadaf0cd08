import datetime
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import federation.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Club',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150, verbose_name='Name')),
                ('key', models.TextField(editable=False, unique=True)),
            ],
            options={
                'ordering': ['key'],
            },
        ),
        migrations.CreateModel(
            name='Logo',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.BinaryField()),
                ('content_type', models.CharField(max_length=20)),
            ],
        ),
        migrations.CreateModel(
            name='Pool',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, verbose_name='name of the pool')),
                ('slug', models.SlugField(help_text='For addresses and commands, such as “classic”.', unique=True, verbose_name='short name')),
                ('system', models.CharField(max_length=20, verbose_name='rating system')),
                ('needs_scores', models.BooleanField()),
                ('most_seats', models.PositiveSmallIntegerField()),
                ('rates_abandoned', models.BooleanField()),
                ('uses_age', models.BooleanField()),
                ('order', models.CharField(choices=[('last_day', 'Last day'), ('first_day', 'First day')], default='last_day', max_length=10, verbose_name='order tournaments by')),
                ('tie_breaks', models.JSONField(default=federation.models.all_tie_breaks)),
                ('least_games', models.PositiveIntegerField(default=0, verbose_name='games needed to be listed')),
                ('idle_months', models.PositiveSmallIntegerField(blank=True, help_text='Leave empty to keep everyone listed.', null=True, verbose_name='months without a game before leaving the list')),
                ('thresholds', models.JSONField(default=list)),
                ('age_groups', models.JSONField(default=list)),
                ('list_interval', models.PositiveSmallIntegerField(blank=True, choices=[(1, 'Every month'), (3, 'Every quarter'), (12, 'Every year')], null=True, verbose_name='prepare an official list')),
                ('prepared_until', models.DateField(null=True)),
                ('version', models.PositiveIntegerField(default=0)),
                ('rated_version', models.PositiveIntegerField(default=0)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('username', models.CharField(max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('name', models.CharField(blank=True, max_length=150, verbose_name='full name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='e-mail')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Director'), (2, 'Officer'), (3, 'Admin')], default=1, help_text='Directors enter their own tournaments. Officers also approve any and keep the players. Admins also set rules and accounts.', verbose_name='role')),
                ('trusted', models.BooleanField(default=False, help_text='May approve their own tournaments.', verbose_name='trusted')),
                ('is_active', models.BooleanField(default=True, verbose_name='may sign in')),
            ],
            options={
                'ordering': ['username'],
                'constraints': [models.UniqueConstraint(django.db.models.functions.text.Lower('username'), name='username_in_any_case', violation_error_message='This username is taken.')],
            },
        ),
        migrations.CreateModel(
            name='Federation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150, verbose_name='name of the federation')),
                ('language', models.CharField(choices=[('en', 'English'), ('sk', 'Slovenčina'), ('sv', 'Svenska'), ('ru', 'Русский')], default='en', help_text='For readers whose browser asks for none of these.', max_length=8, verbose_name='language')),
                ('time_zone', models.CharField(default='UTC', max_length=64, verbose_name='time zone')),
                ('colour', models.CharField(default='#12506a', max_length=7, validators=[django.core.validators.RegexValidator('^#[0-9a-fA-F]{6}\\Z')], verbose_name='colour')),
                ('logo_stamp', models.CharField(blank=True, max_length=12)),
                ('contact', models.TextField(blank=True, max_length=5000, verbose_name='contact')),
                ('privacy', models.TextField(blank=True, max_length=50000, verbose_name='privacy')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('id', 1)), name='one_federation')],
            },
        ),
        migrations.CreateModel(
            name='Player',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.CharField(max_length=40, unique=True, verbose_name='id')),
                ('name', models.CharField(max_length=150, verbose_name='Name')),
                ('key', models.TextField(db_index=True, editable=False)),
                ('search_text', federation.models.SearchTextField(editable=False)),
                ('country', models.CharField(blank=True, max_length=40, verbose_name='country')),
                ('birth_year', models.PositiveSmallIntegerField(blank=True, help_text='Optional, and never public.', null=True, verbose_name='birth year')),
                ('unlisted', models.BooleanField(default=False, help_text='For a guest: rated, but left off the lists.', verbose_name='unlisted')),
                ('erased', models.BooleanField(default=False)),
                ('club', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='players', to='federation.club', verbose_name='club')),
                ('merged_into', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged', to='federation.player')),
            ],
            options={
                'ordering': ['key', 'id'],
            },
        ),
        migrations.CreateModel(
            name='OutsideId',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.CharField(max_length=60, unique=True)),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outside_ids', to='federation.player')),
            ],
            options={
                'ordering': ['value'],
            },
        ),
        migrations.CreateModel(
            name='Alias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150)),
                ('key', models.TextField(db_index=True)),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='aliases', to='federation.player')),
            ],
            options={
                'ordering': ['key'],
            },
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField(null=True)),
                ('what', models.CharField(choices=[('approval', 'Tournament approved'), ('correction', 'Tournament corrected'), ('withdrawal', 'Tournament withdrawn'), ('reorder', 'Same-day tournaments reordered'), ('set_rating', 'Rating set'), ('unset_rating', 'Set rating removed'), ('rules', 'Rules changed'), ('undo', 'Import undone'), ('full', 'Full recalculation'), ('merge', 'Players merged'), ('unmerge', 'Merge undone'), ('move', 'Entry moved to another player'), ('age', "Player's details corrected"), ('listing', 'Who is listed changed'), ('submission', 'Tournament submitted'), ('return', 'Tournament returned'), ('publication', 'Official list published'), ('import', 'File imported'), ('player', 'Player saved'), ('deletion', 'Player deleted'), ('erasure', 'Player erased'), ('settings', 'Settings saved')], max_length=20)),
                ('earliest', models.DateField(default=datetime.date(9999, 12, 31))),
                ('tournament_id', models.BigIntegerField(null=True)),
                ('reason', models.TextField(blank=True)),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='federation.player')),
                ('pool', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='federation.pool')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddIndex(
            model_name='player',
            index=models.Index(condition=models.Q(('unlisted', True)), fields=['id'], name='guests'),
        ),
        migrations.AddConstraint(
            model_name='alias',
            constraint=models.UniqueConstraint(fields=('player', 'key'), name='alias_once'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.UniqueConstraint(fields=('pool', 'version'), name='one_per_version'),
        ),
    ]
