"""Settings. What an installation may change comes from the environment: see docs/admins.md."""

import datetime as dt
import gc
import os
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.contrib.messages import constants as message_levels

from federation import data_folder, environment

# A long list makes tens of thousands of short-lived rows, which are not worth a search for cycles.
gc.set_threshold(40_000)

BASE_DIR = Path(__file__).resolve().parent.parent
# A wheel has the templates, styles and translations inside this package.
ASSETS = BASE_DIR / "federation" if (BASE_DIR / "federation" / "static").is_dir() else BASE_DIR
DATA_DIR = (
    Path(environment.variable("RATINGDESK_DATA") or "~/ratingdesk-data").expanduser().resolve()
)
GIVEN_KEY = os.environ.get("RATINGDESK_SECRET_KEY", "")
# Reading the settings makes nothing. Until a command sets the folder up, there may be no key.
SECRET_KEY = GIVEN_KEY or data_folder.stored_key(DATA_DIR)
DEBUG = environ.Env().bool("RATINGDESK_DEBUG", False)

SITE_URL = environment.site_url()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if urlsplit(SITE_URL).scheme == "https":
    # `serve` takes the scheme from the proxy alone. SECURE_PROXY_SSL_HEADER would believe anyone.
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]  # for a monitor on the same machine
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind the federation's other sites as well.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "federation",
    "tournaments",
    "ratings",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "bootstrap",
    "corsheaders",
    "crispy_bootstrap5",
    "crispy_forms",
    "django_htmx",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django_tables2",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "federation.middleware.language_middleware",
    "federation.middleware.nul_middleware",
    "django.middleware.common.CommonMiddleware",
    "federation.busy.BusyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "federation.middleware.load_user_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "federation.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "federation.templatetags.capture",
                "federation.templatetags.figures",
                "federation.templatetags.titles",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "federation.pages.navigation",
            ],
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "federation.sqlite",
        "NAME": DATA_DIR / data_folder.DATABASE,
        "CONN_MAX_AGE": 60,
        "OPTIONS": {
            # A writer takes the lock when it begins and waits its turn, even behind a long import.
            # A request gives up far sooner: see patience.py.
            "transaction_mode": "IMMEDIATE",
            "timeout": 24 * 3600,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-64000"
            ),
        },
    }
}
if _database := environment.database():
    DATABASES = {"default": _database | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The caches of shared answers, each with the most bytes of a copy and the most copies: 144 MB.
# They are apart so that endless query strings push out neither plain pages nor costly answers.
SHELVES = {
    "pages": (2**15, 1024),
    "queries": (2**15, 512),
    "large": (2**20, 32),
    "huge": (2**24, 4),
}
_IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
CACHES = {"default": _IN_MEMORY} | {
    shelf: _IN_MEMORY | {"LOCATION": shelf, "TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": count}}
    for shelf, (_bytes, count) in SHELVES.items()
}

AUTH_USER_MODEL = "federation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "desk"
LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3 * 24 * 3600
OTP_TOTP_ISSUER = urlsplit(SITE_URL).hostname or "Ratingdesk"

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By the pair, so that a guesser shuts out neither the account's owner nor a whole playing hall.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = dt.timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "federation.accounts.throttling.client_address"
AXES_USERNAME_CALLABLE = "federation.accounts.throttling.counted_username"
AXES_LOCKOUT_TEMPLATE = "federation/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
# Any site may read the API, and nothing else. Credentials stay off, as they are by default.
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET"]
CORS_ALLOW_HEADERS = ["if-none-match"]
CORS_EXPOSE_HEADERS = ["ETag"]

# An upload's review page can have 9,000 people with two fields, and 2,000 files with four.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 30_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000  # The upload page knows it as `limits.CHOSEN_FILES`.

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("sk", "Slovenčina"), ("sv", "Svenska"), ("ru", "Русский")]
LANGUAGE_COOKIE_NAME = "language"
LOCALE_PATHS = [ASSETS / "locale"]
TIME_ZONE = "UTC"
FORMAT_MODULE_PATH = "federation.locale_formats"

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {"staticfiles": {"BACKEND": "federation.static_files.Storage"}}
WHITENOISE_USE_FINDERS = True

CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"
DJANGO_TABLES2_TEMPLATE = "table.html"
MESSAGE_TAGS = {message_levels.ERROR: "danger"}

MAIL_URL = environment.mail_url()
if MAIL_URL:
    globals().update(environ.Env.email_url_config(MAIL_URL))
EMAIL_TIMEOUT = 5
DEFAULT_FROM_EMAIL = environment.variable("RATINGDESK_MAIL_FROM") or "ratingdesk@localhost"

# The database records what is owed, so the broker needs to hold nothing for long.
REDIS_URL = environment.redis_url()
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_TASK_DEFAULT_QUEUE = "ratingdesk"
_REDIS_OPTIONS = {
    # Every key is this federation's own, also those in which Celery holds tasks that are under way.
    "global_keyprefix": f"ratingdesk:{DATABASES['default']['NAME']}:",
    # With these timeouts, a Redis that is dead or frozen costs a request about a second.
    "socket_timeout": 1,
    "socket_connect_timeout": 1,
    "max_retries": 0,
}
CELERY_BROKER_TRANSPORT_OPTIONS = _REDIS_OPTIONS if REDIS_URL else {"polling_interval": 0.05}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
