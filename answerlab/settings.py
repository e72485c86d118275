"""Settings. What a user may change comes from the environment: see docs/configuration.md."""

from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.conf import global_settings

from answerlab import navigation, storage
from answerlab.environment import address, matching, postgresql, read, whole_number

env = environ.Env()

HOME = storage.open_home()
SECRET_KEY = env.str("ANSWERLAB_SECRET_KEY", default="") or storage.secret_key(HOME)
DEBUG = env.bool("ANSWERLAB_DEBUG", default=False)

# A wheel carries the assets inside the package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

INSTALLED_APPS = [
    "answerlab",
    "training",
    "annotation",
    "generation",
    "corpus",
    "jobs",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "answerlab.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
USE_I18N = False
TIME_ZONE = read("ANSWERLAB_TIME_ZONE", "UTC", lambda name: ZoneInfo(name).key, "a zone such as Europe/Berlin")

# Storage

FILE_UPLOAD_HANDLERS = ["corpus.uploads.SizeLimit", *global_settings.FILE_UPLOAD_HANDLERS]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if database := read("DATABASE_URL", None, postgresql, "postgres://USER:PASSWORD@HOST:PORT/NAME, or unset for SQLite"):
    DATABASES = {"default": {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "answerlab.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that later writes fails at once instead of waiting its turn.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # FULL: a confirmed judgment survives a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }

# Jobs

REDIS_URL = read("REDIS_URL", "", matching(r"rediss?://.+"), "redis://HOST:PORT/NUMBER")
JOB_STALE_SECONDS = read("ANSWERLAB_JOB_STALE_SECONDS", 45, whole_number, "a whole number above 0")

# Address and sign-in

WEB_PROCESSES = read("ANSWERLAB_WEB_PROCESSES", 2, whole_number, "a whole number above 0")
CONFIGURED_URL = read(
    "ANSWERLAB_PUBLIC_URL", "", address, "an address with no path, such as https://answers.example.org"
)
PUBLIC_URL = CONFIGURED_URL or storage.last_address(HOME)
ALLOWED_HOSTS = [
    "127.0.0.1",
    "localhost",
    "[::1]",
    urlsplit(PUBLIC_URL).hostname,
    *env.list("ANSWERLAB_ALLOWED_HOSTS", default=[]),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# An https address means that a proxy ends TLS in front of us and sets the X-Forwarded headers.
BEHIND_PROXY = CONFIGURED_URL.startswith("https://")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Cookies ignore the port, so the default names would clash with any other Django site on this host.
SESSION_COOKIE_NAME = "answerlab_session"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = ["ip_address"]  # Not the name, or anyone could lock a researcher out from anywhere.
AXES_CLIENT_IP_CALLABLE = "jobs.access.client_address"
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

# API

API_RATE = read(
    "ANSWERLAB_API_RATE", "200/s", matching(r"[1-9][0-9]*/[smhd][a-z]*"), "a rate such as 200/s or 5000/hour"
)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "answerlab.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["jobs.access.IsResearcher"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 100,
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": API_RATE},
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "answerlab.api.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "AnswerLab API",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay with their fields. Lifted out, the many named "status" or "split" would get arbitrary names.
    "POSTPROCESSING_HOOKS": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["jobs.access.IsResearcher"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

UNFOLD = navigation.UNFOLD

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Warnings here quote the path of every refused request, and a path can hold an invitation token.
        "django.request": {"level": "ERROR"},
        "django.security.csrf": {"level": "ERROR"},
    },
}
