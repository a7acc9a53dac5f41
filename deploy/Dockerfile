# From the top of the repository: docker build -f deploy/Dockerfile -t fatekeeper .

FROM rust:1-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --profile dist --path . --root /usr/local

# SQLite, the fonts, the rules and the root certificates are all inside the binary.
FROM debian:bookworm-slim
RUN useradd --system --uid 999 fatekeeper && install -d -o fatekeeper -m 700 /data
COPY --from=build /usr/local/bin/fatekeeper /usr/local/bin/fatekeeper
USER fatekeeper
WORKDIR /data
VOLUME /data
ENV FATEKEEPER_DB=/data/fatekeeper.db
# Has glibc hand back the memory that a large /odds or import used.
ENV MALLOC_MMAP_THRESHOLD_=1048576
ENTRYPOINT ["fatekeeper"]
