from jobs.kinds import register
from training.readers import evaluating, experiment, spans

register(evaluating.KIND, queue="gpu")(evaluating.evaluate_reader)
register(experiment.KIND, queue="gpu")(experiment.run_experiment)
register("experiment-reader", queue="gpu")(experiment.run_reader)
register("accept-spans", queue="cpu")(spans.accept_spans)
