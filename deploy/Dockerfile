# One static program and some empty folders. By default the program is built from source, with the project's
# folder as the context. deploy/image.sh takes the target `prebuilt`, which pulls nothing. That stands before
# `build`, since the builder without BuildKit goes through every earlier stage.

# A new volume gets the owner of the folder that it is mounted on, and there is no mkdir to make those with.
FROM scratch AS folders
WORKDIR /folders/tmp
WORKDIR /folders/work
WORKDIR /folders/credentials/broker
WORKDIR /folders/credentials/instructor
WORKDIR /folders/credentials/gateway
WORKDIR /folders/credentials/viewer
WORKDIR /folders/credentials/mas-1
WORKDIR /folders/credentials/cgf-1
WORKDIR /folders/credentials/mas-2
WORKDIR /folders/credentials/cgf-2
WORKDIR /folders/credentials/mas-3
WORKDIR /folders/credentials/cgf-3

FROM scratch AS runtime
COPY --from=folders --chown=65532:65532 /folders /
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["/sandtable"]
HEALTHCHECK --interval=5s --timeout=15s --start-period=1m CMD ["/sandtable", "health"]

FROM runtime AS prebuilt
COPY sandtable /sandtable

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols" \
    cargo install --locked --target "$(rustc --print host-tuple)" --path . --root /built --bin sandtable

FROM runtime
COPY --from=build /built/bin/sandtable /sandtable
