# One image for the scheduler, the workers and the command line, so that their versions agree.
FROM python:3.11-slim

ENV QFSDB_CACHE=/opt/qfsdb/cache \
    NUMBA_CACHE_DIR=/opt/qfsdb/kernels \
    PYTHONUNBUFFERED=1

COPY . /opt/qfsdb/source
RUN pip install --no-cache-dir /opt/qfsdb/source

# With every model in the image, a container needs no network beyond its database and scheduler.
RUN qfsdb resources fetch \
    && chmod -R a+rX "$QFSDB_CACHE" \
    && rm -rf "$NUMBA_CACHE_DIR" \
    && install -d -m 1777 "$NUMBA_CACHE_DIR" \
    && useradd --uid 1000 --create-home qfsdb \
    && install -d -o qfsdb -g qfsdb /data

USER qfsdb
WORKDIR /data
ENTRYPOINT ["qfsdb"]
CMD ["--help"]
