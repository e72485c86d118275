"""The real settings, on a scratch home, whatever the developer's environment holds."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ANSWERLAB_") or name in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[name]
os.environ["ANSWERLAB_HOME"] = tempfile.mkdtemp(prefix="answerlab-test-")
atexit.register(shutil.rmtree, os.environ["ANSWERLAB_HOME"], ignore_errors=True)

from answerlab.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
