FROM livekit/livekit-server:v1.13.5 AS livekit

FROM python:3.11.13-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/roomtone UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies come first, so that a change to the source leaves their layer alone.
COPY pyproject.toml uv.lock ./
ARG EXTRAS=""
RUN set -- && for extra in $EXTRAS; do set -- "$@" "--extra=$extra"; done \
    && uv sync --locked --no-dev --no-install-project "$@"
COPY . .
RUN uv sync --locked --no-dev --no-editable --inexact

FROM python:3.11.13-slim-bookworm
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home roomtone \
    && install -d -o roomtone -g roomtone -m 700 /data /cache
COPY --from=livekit /livekit-server /usr/local/bin/livekit-server
COPY --from=build /opt/roomtone /opt/roomtone
ENV PATH="/opt/roomtone/bin:$PATH" PYTHONUNBUFFERED=1 ROOMTONE_DATA_DIR=/data ROOMTONE_CACHE_DIR=/cache \
    HF_HOME=/cache/huggingface
USER 10001
WORKDIR /data
CMD ["roomtone", "up"]
