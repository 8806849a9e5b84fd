from config.settings import *  # noqa: F403
from config.settings import CELERY_BEAT_SCHEDULE

CELERY_BEAT_SCHEDULE["sandy"]["schedule"] = 2  # so that the jobs meet every fault
