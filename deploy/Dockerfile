# With the registry's name, since Podman assumes none.
ARG PYTHON_IMAGE=docker.io/library/python:3.11.13-slim-bookworm
ARG LIVEKIT_IMAGE=docker.io/livekit/livekit-server:v1.13.5

FROM ${LIVEKIT_IMAGE} AS livekit

# Apart from the source, so that an upgrade or a change seldom fetches or copies them again.
FROM ${PYTHON_IMAGE} AS dependencies
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/roomtone UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
ARG EXTRAS=""
RUN set -- && for extra in $EXTRAS; do set -- "$@" "--extra=$extra"; done \
    && uv sync --locked --no-dev --no-install-project "$@"

FROM dependencies AS project
COPY . .
RUN uv pip install --python /opt/roomtone --prefix /project --no-deps .

FROM ${PYTHON_IMAGE}
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home roomtone \
    && install -d -o roomtone -g roomtone -m 700 /data /cache
COPY --from=livekit /livekit-server /usr/local/bin/livekit-server
COPY --from=dependencies /opt/roomtone /opt/roomtone
COPY --from=project /project /opt/roomtone
ENV PATH="/opt/roomtone/bin:$PATH" PYTHONUNBUFFERED=1 ROOMTONE_DATA_DIR=/data ROOMTONE_CACHE_DIR=/cache \
    HF_HOME=/cache/huggingface
USER 10001
WORKDIR /data
CMD ["roomtone", "up"]
