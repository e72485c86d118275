from django.dispatch import Signal

# Sent with `study` once the closing is committed, and again if it is reopened and closed.
study_closed = Signal()
