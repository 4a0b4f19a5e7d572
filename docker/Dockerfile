# Build from the repository's root: docker build --file docker/Dockerfile --tag mwe-workbench .
ARG PYTHON=3.11

FROM python:${PYTHON}-bookworm AS build
# Torch for the processor. An index of CUDA builds gives an image for GPUs, several GB larger.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/workbench/bin:$PATH PIP_NO_CACHE_DIR=1
RUN python -m venv /opt/workbench
WORKDIR /source
# The libraries come first, so that a change to the code alone does not fetch them again.
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > requirements.txt \
    && pip install --constraint constraints.txt --no-deps --index-url "$TORCH_INDEX" torch \
    && pip install --constraint constraints.txt --requirement requirements.txt
COPY . .
RUN pip install --no-deps . && pip check

FROM python:${PYTHON}-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data workbench \
    && install --directory --owner workbench --group workbench --mode 700 /data /data/files
COPY --from=build /opt/workbench /opt/workbench
ENV PATH=/opt/workbench/bin:$PATH PYTHONUNBUFFERED=1 WORKBENCH_HOME=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000
CMD ["workbench", "serve", "--host", "0.0.0.0"]
