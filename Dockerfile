# One image for every service. PyPI's torch brings its own CUDA libraries, so the GPU worker needs no other.
FROM python:3.15-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore ANSWERLAB_HOME=/data

# Dependencies have a layer of their own, so that a change to the code does not download them again.
WORKDIR /source
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" \
      > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt
COPY . .
RUN pip install --no-deps . \
    && useradd --create-home --uid 1000 answerlab \
    && install --directory --owner answerlab --group answerlab --mode 700 /data /data/backups

USER answerlab
WORKDIR /home/answerlab
VOLUME /data
EXPOSE 8000
CMD ["answerlab", "start", "--host", "0.0.0.0"]
