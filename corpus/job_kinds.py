from corpus import searching
from corpus.deletion import delete
from corpus.loading import load
from jobs.kinds import register

register("load", queue="cpu")(load)
register("delete-dataset", queue="cpu")(delete)
register(searching.KIND, queue="cpu")(searching.build)
